package io.nanowheel;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.nanowheel.testing.Stepwise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** As {@link StackOverflowTest}, with the overflow at each step of a call in turn. */
class OverflowAtEachStepTest {
    private static final Stepwise COPY = new Stepwise();

    static Stream<Arguments> callsAndPlaces() {
        return Stream.of(
                        "stop",
                        "resetStopped",
                        "resetEarlier",
                        "resetLater",
                        "resetFromInstant",
                        "resetTicker",
                        "resetOverTheLimit",
                        "armWithNoHandle",
                        "armWithNoHandleUnderALimit")
                .flatMap(call -> Stream.of(0, 1, 2).map(depth -> Arguments.of(call, depth)));
    }

    @ParameterizedTest(name = "{0}, {1} scopes deep")
    @MethodSource("callsAndPlaces")
    void noOtherTimerIsHarmedAndTheCountsComeRight(String call, int depth) throws Exception {
        Class<?> calls = COPY.loadClass(Calls.class.getName());

        calls.getMethod(call).invoke(calls.getConstructor(int.class).newInstance(depth));
    }

    /** Runs in the copy. Each trial has a new engine. */
    public static final class Calls {
        /** With these, the next arming adds the first page, fits in one, adds the second, or adds a level to the tree. */
        private static final List<Integer> NEIGHBOURS = List.of(0, 1, 2, 906);

        private final int depth;
        private final AtomicInteger fired = new AtomicInteger();
        private final AtomicInteger others = new AtomicInteger();
        private VirtualClock clock;
        private TimerFactory place;

        public Calls(int depth) {
            this.depth = depth;
        }

        public void stop() {
            trials(0, steps -> {
                Timer timer = place.afterFunc(ofHours(1), fired::incrementAndGet);
                return twice(steps, timer::stop);
            });
        }

        public void resetStopped() {
            trials(1, steps -> reset(steps, place.timer(fired::incrementAndGet), ofMillis(1)));
        }

        public void resetEarlier() {
            trials(1, steps -> reset(steps, place.afterFunc(ofHours(9), fired::incrementAndGet), ofMillis(1)));
        }

        public void resetLater() {
            trials(1, steps -> reset(steps, place.afterFunc(ofMillis(1), fired::incrementAndGet), ofHours(1)));
        }

        public void resetFromInstant() {
            trials(1, steps -> {
                Timer timer = place.atFunc(clock.instant().plus(ofHours(9)), fired::incrementAndGet);
                return reset(steps, timer, ofMillis(1));
            });
        }

        public void resetTicker() {
            trials(1, steps -> {
                Ticker[] ticker = {null};
                ticker[0] = place.tickFunc(ofHours(9), MissedTicks.skip(), (due, missed) -> {
                    fired.incrementAndGet();
                    ticker[0].stop();
                });
                ticker[0].stop();
                return twice(steps, () -> ticker[0].reset(ofMillis(1)));
            });
        }

        public void resetOverTheLimit() {
            eachStep(steps -> {
                try (Timers timers =
                        open(Timers.builder().clock(new VirtualClock(0)).maxPending(1))) {
                    Timer holder = timers.afterFunc(ofHours(1), () -> {});
                    Timer timer = place.timer(() -> {});
                    boolean fitted = Stepwise.fits(steps, () -> {
                        try {
                            timer.reset(ofHours(1));
                        } catch (TimerLimitException expected) {
                            // as below
                        }
                    });

                    assertThatThrownBy(() -> timer.reset(ofHours(1))).isInstanceOf(TimerLimitException.class);
                    holder.stop();
                    assertThat(List.of(place.pending(), timers.pending())).containsOnly(0L);
                    return fitted;
                }
            });
        }

        /** Nobody can stop or reset these, so each must fire or be gone. In real time, which has the sweep that sees to it. */
        public void armWithNoHandle() {
            armWithNoHandle(Timers.builder());
        }

        public void armWithNoHandleUnderALimit() {
            armWithNoHandle(Timers.builder().maxPending(1_000_000));
        }

        private void armWithNoHandle(TimersBuilder builder) {
            List<TimerFactory> places = new ArrayList<>();
            try (Timers timers = builder.build()) {
                eachStep(steps -> {
                    places.add(nested(timers));
                    return Stepwise.fits(steps, () -> place.afterFunc(ofMillis(1), () -> {}));
                });

                places.add(timers);
                await().untilAsserted(() -> assertThat(places).allMatch(each -> each.pending() == 0));
            }
        }

        private static boolean reset(int steps, Timer timer, Duration delay) {
            return twice(steps, () -> timer.reset(delay));
        }

        private static boolean twice(int steps, Runnable call) {
            boolean fitted = Stepwise.fits(steps, call);
            call.run();
            return fitted;
        }

        private void trials(int firings, IntPredicate trial) {
            for (int neighbours : NEIGHBOURS) {
                for (long limit : List.of(neighbours + 2L, Long.MAX_VALUE)) {
                    eachStep(steps -> trial(firings, neighbours, limit, () -> trial.test(steps)));
                }
            }
        }

        private boolean trial(int firings, int neighbours, long limit, BooleanSupplier call) {
            clock = new VirtualClock(0);
            fired.set(0);
            others.set(0);
            try (Timers timers = open(Timers.builder().clock(clock).maxPending(limit))) {
                for (int i = 0; i < neighbours; i++) {
                    place.afterFunc(ofHours(2), others::incrementAndGet);
                }
                boolean fitted = call.getAsBoolean();
                place.afterFunc(ofHours(3), others::incrementAndGet);
                assertThat(List.of(place.pending(), timers.pending())).containsOnly(neighbours + 1L + firings);

                clock.advance(ofHours(1));
                assertThat(fired).hasValue(firings);
                clock.advance(ofHours(2));

                assertThat(others).hasValue(neighbours + 1);
                assertThat(List.of(place.pending(), timers.pending())).containsOnly(0L);
                return fitted;
            }
        }

        private Timers open(TimersBuilder builder) {
            Timers timers = builder.build();
            nested(timers);
            return timers;
        }

        private TimerFactory nested(Timers timers) {
            place = depth == 0
                    ? timers
                    : depth == 1 ? timers.newScope() : timers.newScope().newScope();
            return place;
        }

        /** The first trial has room to spare, since a class whose loading overflows is lost for good. */
        private static void eachStep(IntPredicate fits) {
            assertThat(fits.test(Integer.MAX_VALUE)).isTrue();
            int steps = 0;
            try {
                while (!fits.test(steps)) {
                    steps++;
                }
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("after an overflow at " + Stepwise.where(), e);
            }
            assertThat(steps).isPositive();
        }
    }
}
