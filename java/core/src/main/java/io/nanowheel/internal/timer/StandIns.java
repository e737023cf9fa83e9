package io.nanowheel.internal.timer;

import io.nanowheel.TickHandler;
import io.nanowheel.internal.support.Nanos;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * Timers that do nothing, are in no count, and that no index sees. Firing one takes the same code as a user's timer of its
 * kind. That brings the code back into the caches after a sleep, and has a fresh JVM compile it. One thread at a time may use them.
 */
public final class StandIns implements Runnable, TickHandler {
    private final Entry[] entries = new Entry[6];
    private final Turn turn = new Turn(null);
    private Entry current;

    public StandIns(Owner owner) {
        Pages pages = new Pages(owner.time, null);
        Page page = new Page(new Table(pages), 0, 1);
        Home plain = new Home(owner, pages, false, true);
        Home scope = new Scope(owner, "stand-ins", false, true, made -> new Family(made, pages) {});
        for (Home home : List.of(plain, scope)) {
            Entry wall = new WallTimer(home, this, new WallClock(owner, InstantSource.system(), 0, this), Instant.MIN);
            for (Entry entry : List.of(new FuncTimer(home, this), new FuncTicker(home, 0, this), wall)) {
                entry.page = page;
                entries[kindOf(entry)] = entry;
            }
        }
        current = entries[0];
    }

    private static int kindOf(Entry entry) {
        return (entry instanceof FuncTicker ? 1 : entry instanceof WallTimer ? 2 : 0)
                + (entry.home instanceof Scope ? 3 : 0);
    }

    /** A turn with one that is like a user's timer, and has just come due. */
    public Turn like(Entry real, long now) {
        current = entries[kindOf(real)];
        current.deadline = now;
        current.armed(Nanos.NEVER);
        if (current instanceof WallTimer wall) {
            wall.standInAt(now);
        }
        current.word = Entry.word(0, 0, Entry.FILED);
        turn.set(null, current, now, 0, 0);
        return turn;
    }

    @Override
    public void run() {}

    /** A ticker that is stopped is not armed again. */
    @Override
    public void onTick(long due, long missed) {
        current.word = Entry.STOPPED;
    }
}
