package io.nanowheel.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.internal.support.Nanos;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Bounds on the index's work, counted in shelves and steps. */
class IndexTest {
    private static final long MILLI = 1_000_000;
    private static final long DUE = 10_000 * MILLI;

    private final BareEngine engine = new BareEngine();

    /** Fills a new scope, and returns the shelf of its last timer. */
    private Shelf fillScope(int timers) {
        return lastOfNewScope(timers).page.shelf;
    }

    private Entry lastOfNewScope(int timers) {
        DueQueue due = new DueQueue();
        Home scope = engine.newHome(() -> due);
        Entry last = null;
        for (int i = 0; i < timers; i++) {
            last = FuncTimer.at(scope, DUE + i, () -> {});
        }
        return last;
    }

    @Test
    void manyLargeScopesMakeFewShelvesAndALargerOneStillGetsItsOwn() {
        Set<Shelf> shelves = new HashSet<>();
        for (int i = 0; i < 20; i++) {
            shelves.add(fillScope(10_000));
        }

        assertThat(shelves).hasSize(4).contains(engine.pages.shared);
        assertThat(fillScope(20_000)).isNotIn(shelves);
    }

    @Test
    void oneLargeScopeDoesNotWaitForAnothersStaleEventsToBeCleared() {
        Home stale = lastOfNewScope(50_000).home;
        Home other = lastOfNewScope(10_000).home;
        Entry wanted = FuncTimer.at(other, DUE + MILLI, () -> {});
        assertThat(wanted.page.shelf).isNotSameAs(engine.pages.shared);
        other.forEach(entry -> assertThat(entry == wanted || entry.stop()).isTrue());
        while (engine.pages.tree.earliest() != Nanos.NEVER) {
            engine.index.workAhead(DUE - MILLI);
        }
        stale.forEach(Entry::stop);

        int calls = 1;
        while (engine.index.first(DUE + MILLI, DUE + MILLI) != wanted) {
            calls++;
        }

        assertThat(calls).isLessThan(10);
    }

    @Test
    void aLongSortDoesNotKeepPagesFromBeingFiled() {
        fillScope(300_000);
        while (engine.index.workAhead(DUE - 25 * MILLI)) {}
        int unfiled = engine.pages.planUnfiled();

        int steps = 0;
        for (; engine.pages.tree.earliest() != Nanos.NEVER; steps++) {
            assertThat(engine.index.workAhead(DUE - 10 * MILLI)).isTrue();
        }

        assertThat(unfiled).isPositive();
        assertThat(steps).isLessThan(3 * unfiled);
    }
}
