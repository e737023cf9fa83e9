package io.nanowheel;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Stepwise;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One thread loses its processor at each step of a call in turn, while another goes as far as it can with a call of its own. */
@Tag("native") // the back end plays no part
class PreemptedAtEachStepTest {
    private static final Stepwise COPY = new Stepwise();

    static Stream<Arguments> pairs() {
        return Stream.of(
                        pairs(
                                List.of("ARM", "STOP", "RESET_STOPPED", "RESET_EARLIER", "RESET_FROM_INSTANT"),
                                List.of("ARM_AND_ADVANCE", "STOP", "RESET_STOPPED", "RESET_FROM_INSTANT", "CLOSE")),
                        pairs(List.of("SCHEDULE"), List.of("SCHEDULE_AND_SHUT_DOWN")))
                .flatMap(each -> each);
    }

    private static Stream<Arguments> pairs(List<String> preempted, List<String> meanwhile) {
        return preempted.stream().flatMap(one -> meanwhile.stream().map(other -> Arguments.of(one, other)));
    }

    @ParameterizedTest(name = "{1} during {0}")
    @MethodSource("pairs")
    void eachArmingFiresOrIsStoppedOnceAndTheCountsComeRight(String preempted, String meanwhile) throws Exception {
        COPY.loadClass(Trial.class.getName())
                .getMethod("atEachStep", String.class, String.class)
                .invoke(null, preempted, meanwhile);
    }

    /** Runs in the copy. Each has a new engine. */
    public static final class Trial {
        private final VirtualClock clock = new VirtualClock(0);
        private final Timers timers =
                Timers.builder().clock(clock).maxPending(100).build();
        private final TimerScope room = timers.newScope();
        private final ScheduledExecutorService executor = timers.newScheduledExecutor();

        /** The armings that began, less those that fired or were stopped. */
        private final AtomicInteger owed = new AtomicInteger(3);

        private final Runnable task = owed::decrementAndGet;
        private final Timer pending = room.afterFunc(ofHours(2), task);
        private final Timer stopped = room.timer(task);
        private final Timer forInstant = room.atFunc(clock.instant().plus(ofMillis(1)), task);

        private Trial() {
            var unused = executor.schedule(task, 1, HOURS);
        }

        public static void atEachStep(String preempted, String meanwhile) throws Exception {
            int step = 0;
            try {
                while (new Trial().run(step, call(preempted), call(meanwhile))) {
                    step++;
                }
            } catch (Exception | AssertionError e) {
                throw new AssertionError("after a pause at " + Stepwise.where(), e);
            }
            assertThat(step).isPositive();
        }

        private static Consumer<Trial> call(String name) {
            return switch (name) {
                case "ARM" -> Trial::arm;
                case "STOP" -> trial -> trial.owed.addAndGet(trial.pending.stop() ? -1 : 0);
                case "RESET_STOPPED" -> trial -> trial.reset(trial.stopped);
                case "RESET_EARLIER" -> trial -> trial.reset(trial.pending);
                case "RESET_FROM_INSTANT" -> trial -> trial.reset(trial.forInstant);
                case "ARM_AND_ADVANCE" -> call("ARM").andThen(trial -> trial.clock.advance(ofHours(2)));
                case "CLOSE" -> trial -> trial.room.close();
                case "SCHEDULE" -> Trial::schedule;
                case "SCHEDULE_AND_SHUT_DOWN" -> call("SCHEDULE").andThen(trial -> trial.executor.shutdown());
                default -> throw new IllegalArgumentException(name);
            };
        }

        private void arm() {
            room.afterFunc(ofHours(1), task);
            owed.incrementAndGet();
        }

        private void reset(Timer timer) {
            owed.addAndGet(timer.reset(ofHours(1)) ? 0 : 1);
        }

        private void schedule() {
            var unused = executor.schedule(task, 1, HOURS);
            owed.incrementAndGet();
        }

        /** Returns false if the call has no such step. */
        private boolean run(int step, Consumer<Trial> preempted, Consumer<Trial> meanwhile) throws Exception {
            try (timers) {
                List<Background<Void>> other = new ArrayList<>();
                Stepwise.pausing(
                        step,
                        () -> other.add(untilItWaits(Background.run(() -> unlessRefused(meanwhile)))),
                        () -> unlessRefused(preempted));
                for (Background<Void> each : other) {
                    each.get();
                }
                if (!executor.isShutdown()) {
                    executor.shutdown();
                }
                clock.advance(ofHours(3));

                assertThat(room.isClosed() || owed.get() == 0)
                        .as("owed: %s", owed)
                        .isTrue();
                assertThat(List.of(room.pending(), timers.pending())).containsOnly(0L);
                assertThat(executor.isTerminated()).isTrue();
                room.closeAndAwait();
                return !other.isEmpty();
            }
        }

        private void unlessRefused(Consumer<Trial> call) {
            try {
                call.accept(this);
            } catch (IllegalStateException | RejectedExecutionException refusal) {
                assertThat(room.isClosed() || executor.isShutdown())
                        .as("%s", refusal)
                        .isTrue();
            }
        }

        private static Background<Void> untilItWaits(Background<Void> other) {
            while (other.thread.getState() == Thread.State.RUNNABLE) {
                Thread.onSpinWait();
            }
            return other;
        }
    }
}
