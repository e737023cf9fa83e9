package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Ring;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Frees the pages that are no longer needed, a few at a time, and so detaches the scopes that have been idle. One thread at a
 * time may use each sweep.
 */
public final class Sweep {
    private static final int STEP = 256;

    private final Time time;

    /** Null in virtual time, which several engines share. Every round then mends. */
    private final @Nullable Owner owner;

    private final @Nullable Epochs epochs;
    private final ObjIntConsumer<Pages> forget;
    private final Ring<Pages> waiting = new Ring<>();

    // Made once, so that a sweep makes no garbage.
    private final Consumer<Pages> enqueue = waiting::addFirst;
    private final Consumer<Entry> sweepEntry = this::sweep;

    private @Nullable Pages current;
    private int next;
    private boolean sawUse;
    private boolean mending;

    /** The epochs up to this one are left by every timer that this round comes to. Zero for none. */
    private long leftEpochs;

    /** The last argument calls {@link Index#forget} for an engine's pages, as the thread that may. */
    public Sweep(Time time, @Nullable Owner owner, ObjIntConsumer<Pages> forget) {
        this.time = time;
        this.owner = owner;
        epochs = owner == null ? null : owner.epochs;
        this.forget = forget;
    }

    /** Looks at some more pages. Returns false when it has seen them all. */
    public boolean step() {
        if (current == null && waiting.isEmpty()) {
            sawUse = false;
            mending = owner == null || owner.beginMending();
            leftEpochs = epochs == null ? 0 : epochs.dueForForgetting();
            time.pages().forEach(enqueue);
        }
        for (int looked = 0; looked < STEP; looked++) {
            Pages pages = current != null ? current : begin();
            if (pages == null) {
                break;
            }
            Page page = pages.from(next);
            if (page == null) {
                current = null;
                pages.endSweep();
            } else {
                sweep(pages, page);
                next = page.number + 1; // only now, so that a page is tried again after a full heap
            }
        }
        boolean more = current != null || !waiting.isEmpty();
        if (!more && epochs != null && leftEpochs != 0) {
            epochs.forget(leftEpochs);
        }
        if (!more && owner != null) {
            owner.endMending();
        }
        return more;
    }

    private @Nullable Pages begin() {
        Pages pages = waiting.poll();
        current = pages;
        next = 0;
        sawUse |= pages != null && pages.wasUsed();
        return pages;
    }

    private void sweep(Pages pages, Page page) {
        if (page.hasHadHead || mending || leftEpochs != 0) {
            page.forEach(sweepEntry);
        }
        if (page.table.tryRemove(page)) {
            if (pages.store != null) {
                forget.accept(pages, page.number);
            }
            pages.remove(page);
        }
    }

    private void sweep(Entry entry) {
        if (mending) {
            entry.mend();
        }
        if (entry instanceof Head head) {
            sawUse |= head.sweep(enqueue);
        } else if (epochs != null && leftEpochs != 0) {
            entry.leaveEpoch(epochs);
        }
    }

    /** Whether the last round found that timers had been armed since the one before. Another round may then free more. */
    public boolean sawUse() {
        return sawUse;
    }
}
