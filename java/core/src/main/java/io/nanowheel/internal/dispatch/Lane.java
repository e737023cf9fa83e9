package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.timer.DueQueue;
import io.nanowheel.internal.timer.Home;
import org.jspecify.annotations.Nullable;

/**
 * The due timers of one scope, which one thread at a time works through in deadline order. The index's monitor guards
 * every field.
 */
class Lane implements Home.Route {
    final DueQueue due = new DueQueue();
    final StallGauge gauge = new StallGauge();

    /** The thread that has it, if any. */
    @Nullable
    Turn turn;

    /** Whether it is in a {@link List}, and since when its work has been waiting there. */
    boolean listed;

    long readyAt;

    /** Stale events are dropped when there are this many in all. */
    int purgeAt;

    private @Nullable Lane next;

    @Override
    public final DueQueue due() {
        return due;
    }

    /** Lanes that wait, first in, first out. It allocates nothing. */
    static final class List {
        private @Nullable Lane first;
        private @Nullable Lane last;

        @Nullable
        Lane first() {
            return first;
        }

        void add(Lane lane, long readyAt) {
            lane.listed = true;
            lane.readyAt = readyAt;
            if (last == null) {
                first = lane;
            } else {
                last.next = lane;
            }
            last = lane;
        }

        @Nullable
        Lane poll() {
            Lane lane = first;
            if (lane != null) {
                first = lane.next;
                last = first == null ? null : last;
                lane.next = null;
                lane.listed = false;
            }
            return lane;
        }
    }
}
