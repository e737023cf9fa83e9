package io.nanowheel.bench.soak;

import io.nanowheel.TickHandler;
import io.nanowheel.Ticker;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A ticker's grid, on which each point must be delivered once or reported as missed. One tick of an earlier setting may
 * have started before a stop or a reset; the low bits of a due time say which setting it is from.
 */
final class TickerAccount implements Account {
    private static final long SETTING_BITS = 0xffff;

    private final Venue venue;
    private final Ticker ticker;
    private final long period;
    private @Nullable Arming active;
    private long settings;
    private long next;
    private boolean armedInTime;
    private boolean tickedSinceChange = true;

    TickerAccount(Venue venue, Function<TickHandler, Ticker> maker, long roughPeriod) {
        this.venue = venue;
        period = (roughPeriod | SETTING_BITS) + 1;
        Venue own = new Venue(venue.tally, venue::now, true, false);
        ticker = maker.apply((due, missed) -> venue.callback(() -> own.callback(() -> tick(due, missed))));
    }

    @Override
    public synchronized boolean arm(Arming arming) {
        if (isKept()) {
            return false;
        }
        long first = (arming.deadline() & ~SETTING_BITS) | (settings & SETTING_BITS);
        ticker.resetAt(first, period, TimeUnit.NANOSECONDS);
        venue.tally.add(Count.ARMED);
        venue.tally.add(Count.REPLACED, active == null ? 0 : 1);
        armedInTime = venue.now() < first;
        settings++;
        next = first;
        change(arming);
        return true;
    }

    @Override
    public synchronized void stop() {
        if (!isKept() && ticker.stop()) {
            venue.tally.add(Count.STOPPED);
            change(null);
        }
    }

    private void change(@Nullable Arming arming) {
        active = arming;
        tickedSinceChange = false;
    }

    private boolean isKept() {
        return active != null && active.kept();
    }

    private void tick(long due, long missed) {
        try {
            pay(due, missed).perform(venue.tally);
        } finally {
            venue.tally.add(Count.TICKS);
        }
    }

    private synchronized Antic pay(long due, long missed) {
        venue.requireReached(due, "a tick came");
        boolean mayBeEarlierSetting = !tickedSinceChange;
        tickedSinceChange = true;
        Arming arming = active;
        if (arming == null || ((due ^ next) & SETTING_BITS) != 0) {
            if (!mayBeEarlierSetting) {
                venue.tally.fault(Count.DOUBLED, "a tick started after a stop or a reset");
            }
            return Antic.NONE;
        }
        long off = due - (next + missed * period);
        if (off != 0) {
            venue.tally.fault(off > 0 ? Count.LOST : Count.DOUBLED, "a tick was " + off + " ns from its grid point");
        }
        // A tick that follows dropped ones may have taken the place of the first of them.
        if (missed == 0) {
            venue.requireOrder(due, armedInTime);
        }
        next = due + period;
        active = new Arming(next, false, Antic.NONE);
        return arming.antic();
    }

    @Override
    public synchronized long owedSince() {
        return active == null ? Long.MAX_VALUE : next;
    }

    @Override
    public synchronized void settle() {
        venue.tally.add(Count.DROPPED, active == null ? 0 : 1);
        change(null); // a tick that began just before the close may still come
    }
}
