package io.nanowheel.model;

import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.ChannelTicker;
import io.nanowheel.ChannelTimer;
import io.nanowheel.Select;
import io.nanowheel.TimerChannel;
import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import io.nanowheel.testing.Times;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Channel timers only read the clock. They must act as if each tick were sent, when due, to a channel that holds one. */
class ChannelTimerModelTest {
    enum Verb {
        ADVANCE,
        RESET,
        STOP,
        RECEIVE,
        SELECT
    }

    record Step(Verb verb, int nanos, int period) {}

    /** Sends every tick, and drops it if the last is still there. A period of zero makes it a timer. */
    private static final class Eager {
        private OptionalLong next = OptionalLong.empty();
        private OptionalLong held = OptionalLong.empty();
        private long period;

        void runTo(long now) {
            while (next.isPresent() && next.getAsLong() <= now) {
                held = held.isPresent() ? held : next;
                next = period == 0 ? OptionalLong.empty() : OptionalLong.of(next.getAsLong() + period);
            }
        }

        boolean reset(long first, long newPeriod) {
            boolean wasPending = stop();
            next = OptionalLong.of(first);
            period = newPeriod;
            return wasPending;
        }

        boolean stop() {
            boolean wasPending = isPending();
            next = OptionalLong.empty();
            held = OptionalLong.empty();
            return wasPending;
        }

        boolean isPending() {
            return next.isPresent() || held.isPresent();
        }

        long deadline() {
            return held.orElse(next.orElse(Long.MAX_VALUE));
        }

        Duration remaining(long now) {
            return ofNanos(held.isPresent() ? 0 : next.orElse(now) - now);
        }

        OptionalLong receive() {
            OptionalLong value = held;
            held = OptionalLong.empty();
            return value;
        }
    }

    @Provide
    Arbitrary<Long> starts() {
        return Times.starts().map(start -> start + 10);
    }

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of(Verb.class),
                        Arbitraries.integers().between(-5, 30),
                        Arbitraries.integers().between(1, 12))
                .as(Step::new)
                .list()
                .ofMaxSize(60);
    }

    @Property(tries = 300, seed = "3")
    void aTimerAndATickerDeliverWhatEagerOnesWould(@ForAll("starts") long start, @ForAll("steps") List<Step> steps)
            throws InterruptedException {
        VirtualClock clock = new VirtualClock(start);
        try (Timers timers = Timers.builder().clock(clock).build()) {
            ChannelTimer timer = timers.newTimer(ofNanos(7));
            ChannelTicker ticker = timers.newTicker(ofNanos(7));
            Eager eagerTimer = new Eager();
            Eager eagerTicker = new Eager();
            eagerTimer.reset(start + 7, 0);
            eagerTicker.reset(start + 7, 7);
            for (Step step : steps) {
                long time = clock.nanoTime() + step.nanos;
                switch (step.verb) {
                    case ADVANCE -> clock.advanceTo(time);
                    case RESET -> {
                        assertThat(timer.resetAt(time)).isEqualTo(eagerTimer.reset(time, 0));
                        ticker.resetAt(time, ofNanos(step.period));
                        eagerTicker.reset(time, step.period);
                    }
                    case STOP -> {
                        assertThat(timer.stop()).isEqualTo(eagerTimer.stop());
                        assertThat(ticker.stop()).isEqualTo(eagerTicker.stop());
                    }
                    case RECEIVE, SELECT -> {
                        assertThat(take(timer.channel(), step.verb)).isEqualTo(eagerTimer.receive());
                        assertThat(take(ticker.channel(), step.verb)).isEqualTo(eagerTicker.receive());
                    }
                }
                eagerTimer.runTo(clock.nanoTime());
                eagerTicker.runTo(clock.nanoTime());
                assertThat(timer.isPending()).isEqualTo(eagerTimer.isPending());
                assertThat(ticker.isPending()).isEqualTo(eagerTicker.isPending());
                assertThat(timer.deadline()).isEqualTo(eagerTimer.deadline());
                assertThat(ticker.deadline()).isEqualTo(eagerTicker.deadline());
                assertThat(timer.remaining()).isEqualTo(eagerTimer.remaining(clock.nanoTime()));
                assertThat(ticker.remaining()).isEqualTo(eagerTicker.remaining(clock.nanoTime()));
            }
        }
    }

    private static OptionalLong take(TimerChannel channel, Verb verb) throws InterruptedException {
        if (verb == Verb.RECEIVE) {
            return channel.tryReceive();
        }
        OptionalLong[] taken = new OptionalLong[1];
        new Select()
                .onTimer(channel, due -> taken[0] = OptionalLong.of(due))
                .onDefault(() -> taken[0] = OptionalLong.empty())
                .run();
        return taken[0];
    }
}
