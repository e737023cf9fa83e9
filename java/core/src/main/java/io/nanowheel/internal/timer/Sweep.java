package io.nanowheel.internal.timer;

/** Frees the pages that are no longer needed, a few at a time. One thread at a time may use each sweep. */
public final class Sweep {
    private static final int STEP = 256;

    private final Pages pages;
    private final Index index;
    private long round = 1;
    private int next;
    private boolean sawUse;

    public Sweep(Pages pages, Index index) {
        this.pages = pages;
        this.index = index;
    }

    /** Looks at some more pages. Returns false when it has seen them all. */
    public boolean step() {
        if (next == 0) {
            round++;
            sawUse = false;
        }
        for (int last = Math.min(next + STEP, pages.end()); next < last; next++) {
            Page page = pages.get(next);
            if (page != null) {
                boolean inUse = !page.table.isQuiet(round);
                sawUse |= inUse;
                if (page.table.tryRemove(page, inUse)) {
                    index.forget(page);
                    pages.remove(page);
                }
            }
        }
        next = next < pages.end() ? next : 0;
        return next != 0;
    }

    public void all() {
        next = 0;
        while (step()) {}
    }

    /** Whether the last round found that timers had been armed since the one before. Another round may then free more. */
    public boolean sawUse() {
        return sawUse;
    }
}
