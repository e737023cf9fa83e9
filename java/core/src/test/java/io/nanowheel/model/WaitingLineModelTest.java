package io.nanowheel.model;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.Channel;
import io.nanowheel.SelectLoop;
import io.nanowheel.TimerChannel;
import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import io.nanowheel.testing.Background;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/**
 * Threads block in selects on one channel, one ticker and their own timeouts. A plain list of them, oldest first, says who
 * is served and with what. Ticks come at odd times and timeouts at even ones, so that no step has two right answers.
 */
class WaitingLineModelTest {
    private static final long FIRST_TICK = 5;
    private static final long PERIOD = 6;

    enum Verb {
        SEND,
        RECEIVE,
        TRY_SEND,
        TRY_RECEIVE,
        ADVANCE
    }

    record Step(Verb verb, int nanos, boolean wantsTick) {}

    /** A blocked select. It sends its value, or receives if that is null. */
    record Blocked(Integer value, boolean wantsTick, long deadline, Background<String> call) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of(Verb.class), Arbitraries.integers().between(1, 8), Arbitraries.of(false, true))
                .as(Step::new)
                .list()
                .ofMaxSize(30);
    }

    @Property(tries = 100, seed = "12")
    void blockedSelectsAreServedInTheOrderThatTheyCame(
            @ForAll @IntRange(max = 2) int capacity, @ForAll("steps") List<Step> steps) throws Exception {
        VirtualClock clock = new VirtualClock(0);
        try (Timers timers = Timers.builder().clock(clock).build()) {
            Play play = new Play(clock, timers, capacity);
            for (int i = 0; i < steps.size(); i++) {
                play.take(steps.get(i), i);
            }
            while (!play.line.isEmpty()) {
                play.advanceByOne();
            }
        }
    }

    private static final class Play {
        private final VirtualClock clock;
        private final Timers timers;
        private final Channel<Integer> channel;
        private final TimerChannel ticks;
        private final Queue<Integer> held = new ArrayDeque<>();
        private final List<Blocked> line = new ArrayList<>();

        Play(VirtualClock clock, Timers timers, int capacity) {
            this.clock = clock;
            this.timers = timers;
            channel = new Channel<>(capacity);
            var ticker = timers.newTicker(PERIOD, NANOSECONDS);
            ticker.resetAt(FIRST_TICK, PERIOD, NANOSECONDS);
            ticks = ticker.channel();
        }

        void take(Step step, int value) throws Exception {
            switch (step.verb) {
                case TRY_SEND -> assertThat(channel.trySend(value)).isEqualTo(modelSend(value));
                case TRY_RECEIVE -> assertThat(channel.tryReceive()).isEqualTo(modelReceive());
                case SEND -> {
                    Blocked select = start(step, value);
                    expect(select, modelSend(value) ? "sent" : null);
                }
                case RECEIVE -> {
                    Blocked select = start(step, null);
                    Integer received = modelReceive();
                    expect(select, received == null ? null : "got " + received);
                }
                case ADVANCE -> {
                    for (int i = 0; i < step.nanos; i++) {
                        advanceByOne();
                    }
                }
            }
            clock.awaitWaiters(line.size());
            assertThat(line).noneMatch(blocked -> blocked.call.isDone());
            assertThat(channel.size()).isEqualTo(held.size());
        }

        private Blocked start(Step step, Integer value) {
            long timeout = 2L * step.nanos + clock.nanoTime() % 2;
            SelectLoop<String> loop = new SelectLoop<>();
            loop.onTimeout(timers, timeout, NANOSECONDS, () -> loop.exit("timeout"));
            if (value == null) {
                loop.onReceive(channel, received -> loop.exit("got " + received));
            } else {
                loop.onSend(channel, () -> value, () -> loop.exit("sent"));
            }
            if (step.wantsTick) {
                loop.onTimer(ticks, due -> loop.exit("tick " + due));
            }
            return new Blocked(value, step.wantsTick, clock.nanoTime() + timeout, Background.call(loop::run));
        }

        /** A null outcome means that it blocks. */
        private void expect(Blocked select, String outcome) throws Exception {
            if (outcome == null) {
                line.add(select);
            } else {
                line.remove(select);
                assertThat(select.call.get()).isEqualTo(outcome);
            }
        }

        private Optional<Blocked> oldest(Predicate<Blocked> wanted) {
            return line.stream().filter(wanted).findFirst();
        }

        private boolean modelSend(int value) throws Exception {
            Optional<Blocked> receiver = oldest(blocked -> blocked.value == null);
            if (receiver.isPresent()) {
                expect(receiver.get(), "got " + value);
                return true;
            }
            return held.size() < channel.capacity() && held.add(value);
        }

        private Integer modelReceive() throws Exception {
            Optional<Blocked> sender = oldest(blocked -> blocked.value != null);
            if (sender.isPresent()) {
                held.add(sender.get().value);
                expect(sender.get(), "sent");
            }
            return held.poll();
        }

        void advanceByOne() throws Exception {
            long now = clock.nanoTime() + 1;
            clock.advanceTo(now);
            if (now % PERIOD == FIRST_TICK) {
                Optional<Blocked> receiver = oldest(Blocked::wantsTick);
                // A newcomer gets the tick only if nobody waits for it, even if the one who does has not woken yet.
                assertThat(ticks.tryReceive().isPresent()).isEqualTo(receiver.isEmpty());
                if (receiver.isPresent()) {
                    expect(receiver.get(), "tick " + now);
                }
            }
            for (Blocked each : List.copyOf(line)) {
                if (each.deadline == now) {
                    expect(each, "timeout");
                }
            }
            clock.awaitWaiters(line.size());
        }
    }
}
