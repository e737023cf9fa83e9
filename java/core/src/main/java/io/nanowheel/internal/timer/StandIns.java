package io.nanowheel.internal.timer;

import io.nanowheel.TickHandler;
import io.nanowheel.internal.support.Nanos;
import java.util.List;

/**
 * Timers that do nothing, are in no count, and that the index never sees. Firing one takes the same code as a user's timer of
 * its kind, which brings that code back into the caches after a sleep. One thread at a time may use them.
 */
public final class StandIns implements Runnable, TickHandler {
    private final Entry[] entries = new Entry[4];

    private Entry current;

    public StandIns(Owner owner) {
        Home plain = new Home(owner, Home.Kind.INTERNAL, null, true);
        Home scope = new Scope(owner, Home.Kind.INTERNAL, null, true, "stand-ins");
        Pages pages = owner.time.pages();
        for (Home home : List.of(plain, scope)) {
            Page page = new Page(new Table(home, new Object(), null), 0, 1, pages.tree, pages.shared);
            for (Entry entry : List.of(new FuncTimer(home, this), new FuncTicker(home, 0, this))) {
                entry.page = page;
                entries[kindOf(entry)] = entry;
            }
        }
        current = entries[0];
    }

    private static int kindOf(Entry entry) {
        return (entry instanceof FuncTicker ? 1 : 0) + (entry.home instanceof Scope ? 2 : 0);
    }

    /** Returns one that is like a user's timer, FILED for this time with an order of zero. */
    public Entry like(Entry real, long time) {
        current = entries[kindOf(real)];
        current.deadline = time;
        current.armed(Nanos.NEVER);
        current.word = Entry.word(0, 0, Entry.FILED);
        return current;
    }

    @Override
    public void run() {}

    /** A ticker that is stopped is not armed again. */
    @Override
    public void onTick(long due, long missed) {
        current.word = Entry.STOPPED;
    }
}
