package io.nanowheel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.backend.TimerQueue;
import io.nanowheel.testing.Rig;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PolledTimersTest {
    private static final int ALL = Integer.MAX_VALUE;

    @RegisterExtension
    final Rig rig = new Rig();

    private final PolledTimers wheel = PolledTimers.create(0);
    private final List<Long> tokens = new ArrayList<>();
    private final PolledTimers.Handler note = (id, token, deadline) -> tokens.add(token);

    /** Polls with a handler that notes the token and then acts on the id. */
    private int poll(long now, LongConsumer action) {
        return wheel.poll(
                now,
                (id, token, deadline) -> {
                    tokens.add(token);
                    action.accept(id);
                },
                ALL);
    }

    @Test
    void aHandlerIsGivenTheIdTokenAndDeadlineAndNotBeforeThat() {
        long id = wheel.schedule(10, Long.MIN_VALUE);
        assertThat(wheel.deadline(id)).isEqualTo(10);
        assertThat(wheel.poll(9, note, ALL)).isZero();
        assertThat(wheel.poll(15, (fired, token, deadline) -> tokens.addAll(List.of(fired, token, deadline)), ALL))
                .isOne();
        assertThat(tokens).containsExactly(id, Long.MIN_VALUE, 10L);
        assertThat(wheel.size()).isZero();
    }

    @Test
    void onePollCatchesUpOverAnyJumpUpToItsLimit() {
        List<Long> deadlines = IntStream.range(0, 63).mapToObj(bit -> 1L << bit).toList();
        deadlines.forEach(deadline -> wheel.schedule(deadline, deadline));
        wheel.schedule(Long.MAX_VALUE, -1);
        assertThat(wheel.poll(Long.MAX_VALUE, note, 0)).isZero();
        assertThat(wheel.poll(Long.MAX_VALUE, note, 40)).isEqualTo(40);
        assertThat(wheel.poll(Long.MAX_VALUE, note, ALL)).isEqualTo(23);
        assertThat(tokens).isEqualTo(deadlines);
        assertThat(wheel.size()).isOne();
    }

    @Test
    void aClockThatStepsBackFiresNothingEarly() {
        wheel.schedule(1_000_000_000, 1);
        wheel.poll(1_000_000_000, note, ALL);
        wheel.schedule(-500, 2);
        assertThat(wheel.poll(-501, note, ALL)).isZero();
        assertThat(wheel.poll(-500, note, ALL)).isOne();
    }

    @Test
    void aTimerArmedFromAHandlerWaitsForTheNextPoll() {
        wheel.schedule(1, 1);
        wheel.schedule(5, 5);
        assertThat(poll(10, id -> wheel.schedule(2, 2))).isEqualTo(2);
        assertThat(wheel.delayNanos(10)).isZero();
        assertThat(wheel.poll(10, note, ALL)).isEqualTo(2);
        assertThat(tokens).containsExactly(1L, 5L, 2L, 2L);
    }

    @Test
    void aLoopOverNextDeadlineReplaysHistoryInExactOrder() {
        long second = 1_000_000_000;
        wheel.schedule(second, 1);
        wheel.schedule(5 * second, 5);
        while (wheel.nextDeadline() <= 10 * second) {
            poll(wheel.nextDeadline(), id -> {
                if (tokens.size() == 1) {
                    wheel.schedule(2 * second, 2);
                }
            });
        }
        assertThat(tokens).containsExactly(1L, 2L, 5L);
    }

    @Test
    void theGuidesReplayLoopRunsEveryTimerAtExactlyItsDeadline() {
        Random random = new Random(5);
        long[] now = {0};
        PolledTimers.Handler handler = (id, generation, deadline) -> {
            assertThat(deadline).isEqualTo(now[0]);
            tokens.add(generation);
            if (generation < 3) {
                wheel.schedule(deadline + random.nextLong(1L << random.nextInt(36)), generation + 1);
            }
        };
        for (int event = 1; event <= 1000; event++) {
            long time = event < 1000 ? now[0] + random.nextLong(1L << random.nextInt(30)) : 1L << 50;
            while (wheel.nextDeadline() <= time) {
                now[0] = Math.max(now[0], wheel.nextDeadline());
                wheel.poll(now[0], handler, 1);
            }
            now[0] = time;
            wheel.cancel(wheel.schedule(time + 1, 0));
            wheel.schedule(time + random.nextLong(1L << random.nextInt(36)), 1);
        }
        assertThat(tokens).hasSize(3 * 999);
    }

    @Test
    void rescheduleMovesATimerEitherWayAsANewArming() {
        long later = wheel.schedule(1, 3);
        wheel.schedule(50, 2);
        long sooner = wheel.schedule(1L << 50, 1);
        assertThat(wheel.reschedule(later, 50)).isTrue();
        assertThat(wheel.reschedule(sooner, 49)).isTrue();
        assertThat(wheel.poll(48, note, ALL)).isZero();
        wheel.poll(50, note, ALL);
        assertThat(tokens).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aHandlerMayRearmTheIdThatFired() {
        long id = wheel.schedule(10, 1);
        assertThat(poll(100, fired -> {
                    assertThat(wheel.cancel(fired)).isFalse();
                    assertThat(wheel.reschedule(fired, 20)).isTrue();
                }))
                .isOne();
        assertThat(wheel.deadline(id)).isEqualTo(20);
        assertThat(wheel.poll(100, note, ALL)).isOne();
        assertThat(wheel.reschedule(id, 30)).isFalse();
    }

    @Test
    void aHandlersCancelBeatsATimerDueInTheSamePoll() {
        wheel.schedule(10, 1);
        long victim = wheel.schedule(10, 2);
        poll(10, id -> assertThat(wheel.cancel(victim)).isTrue());
        assertThat(tokens).containsExactly(1L);
    }

    @Test
    void aStaleIdIsRefusedHoweverOftenItsSlotIsReused() {
        long stale = wheel.schedule(10, 0);
        wheel.cancel(stale);
        for (int i = 0; i < 300_000; i++) {
            long id = wheel.schedule(10, 0);
            if (id <= 0 || wheel.cancel(stale) || wheel.reschedule(stale, 5) || !wheel.cancel(id)) {
                throw new AssertionError("reuse " + i + " has the id " + id);
            }
        }
    }

    @Test
    void anIdThatWasNeverIssuedIsRefused() {
        long real = wheel.schedule(10, 1);
        Stream.of(
                        LongStream.of(0, 1, -1, Long.MIN_VALUE, Long.MAX_VALUE, -real),
                        LongStream.range(0, Long.SIZE).map(bit -> real ^ 1L << bit),
                        new Random(4).longs(10_000))
                .flatMapToLong(ids -> ids)
                .filter(id -> id != real)
                .forEach(id -> {
                    assertThat(wheel.cancel(id) || wheel.reschedule(id, 0))
                            .as("id %x", id)
                            .isFalse();
                    assertThat(wheel.deadline(id)).isEqualTo(Long.MAX_VALUE);
                });
        assertThat(wheel.size()).isOne();
        assertThat(wheel.poll(10, note, ALL)).isOne();
    }

    @Test
    void aHandlerThatThrowsLosesNoOtherTimer() {
        long thrower = wheel.schedule(10, 1);
        wheel.schedule(10, 2);
        Error failure = new Error();
        assertThatThrownBy(() -> poll(10, id -> {
                    wheel.schedule(10, 3);
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(wheel.reschedule(thrower, 10)).isFalse();
        wheel.poll(10, note, ALL);
        assertThat(tokens).containsExactly(1L, 2L, 3L);
    }

    @Test
    void withNoTimerTheNextDeadlineAndTheDelayAreNever() {
        wheel.cancel(wheel.schedule(10, 0));
        assertThat(wheel.nextDeadline()).isEqualTo(Long.MAX_VALUE);
        assertThat(wheel.delayNanos(-1)).isEqualTo(Long.MAX_VALUE);
        assertThat(wheel.delayNanos(Long.MAX_VALUE)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void theDelaySaturatesAndIsNeverNegative() {
        wheel.schedule(1000, 0);
        assertThat(wheel.delayNanos(1)).isEqualTo(999);
        assertThat(wheel.delayNanos(Long.MIN_VALUE)).isEqualTo(Long.MAX_VALUE);
        assertThat(wheel.delayNanos(Long.MAX_VALUE)).isZero();
    }

    @Test
    void aVisitorMayCancelWhatItIsShown() {
        LongStream.range(0, 5000).forEach(token -> wheel.schedule(token << 20, token));
        wheel.forEach((id, token, deadline) -> assertThat(wheel.cancel(id)).isTrue());
        assertThat(wheel.size()).isZero();
    }

    @Test
    void pastMaxPendingSchedulingThrowsAndArmedTimersAreUntouched() {
        try (PolledTimers small = PolledTimers.builder().maxPending(1).build(0)) {
            long id = small.schedule(10, 1);
            assertThatExceptionOfType(TimerLimitException.class)
                    .isThrownBy(() -> small.schedule(5, 2))
                    .withMessageContaining("maxPending");
            assertThat(small.reschedule(id, 20)).isTrue();
            small.poll(
                    20,
                    (fired, token, deadline) -> {
                        small.schedule(30, 3);
                        assertThatExceptionOfType(TimerLimitException.class)
                                .isThrownBy(() -> small.reschedule(fired, 25));
                    },
                    ALL);
            small.poll(100, note, ALL);
            assertThat(tokens).containsExactly(3L);
        }
    }

    @Test
    @Tag("native")
    void belowItsCapacityTheQueueAllocatesNoNativeMemory() {
        int capacity = 50_000;
        TimerQueue queue = Backends.get().newQueue(0);
        queue.reserve(capacity);
        long reserved = queue.nativeBytes();
        assertThat(reserved).isGreaterThan(capacity);
        Random random = new Random(5);
        for (int spread : new int[] {0, 10, 25, 40, 62}) {
            long[] ids = random.longs(capacity, 0, 1L << spread)
                    .map(deadline -> queue.schedule(deadline, 0))
                    .toArray();
            assertThat(queue.nativeBytes()).isEqualTo(reserved);
            LongStream.of(ids).forEach(queue::cancel);
            assertThat(queue.nativeBytes()).isEqualTo(reserved);
        }
        queue.close();
    }

    @Test
    void badArgumentsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> wheel.poll(0, note, -1))
                .withMessageContaining("limit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PolledTimers.builder().capacity(-1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PolledTimers.builder().capacity((1 << 28) + 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PolledTimers.builder().maxPending(0));
        assertThatNullPointerException().isThrownBy(() -> wheel.poll(0, null, 1));
        assertThatNullPointerException().isThrownBy(() -> wheel.forEach(null));
        assertThatNullPointerException().isThrownBy(() -> wheel.handOver(null));
        assertThat(wheel.size()).isZero();
    }

    @Test
    void aHandlerCannotPollOrHandOver() {
        wheel.schedule(1, 1);
        assertThat(poll(1, id -> {
                    assertThatIllegalStateException().isThrownBy(() -> wheel.poll(1, note, ALL));
                    assertThatIllegalStateException().isThrownBy(() -> wheel.handOver(new Thread(() -> {})));
                }))
                .isOne();
    }

    @Test
    void aHandlerOrAVisitorMayCloseAndIsThenCalledNoMore() {
        wheel.schedule(1, 1);
        wheel.schedule(1, 2);
        assertThat(poll(1, id -> wheel.close())).isOne();

        PolledTimers visited = PolledTimers.create(0);
        visited.schedule(1, 3);
        visited.schedule(1, 3);
        visited.forEach((id, token, deadline) -> {
            tokens.add(token);
            visited.close();
        });
        assertThat(tokens).containsExactly(1L, 3L);
    }

    @Test
    void useAfterCloseIsAnException() {
        long id = wheel.schedule(1, 1);
        wheel.close();
        wheel.close();
        assertEveryUseIsRefused(id, "closed");
        assertThatIllegalStateException().isThrownBy(wheel::size).withMessageContaining("closed");
    }

    @Test
    void useFromASecondThreadIsAnException() throws Exception {
        long id = wheel.schedule(1, 1);
        String owner = Thread.currentThread().getName();
        rig.pool(1)
                .submit(() -> {
                    assertEveryUseIsRefused(id, owner);
                    assertThatIllegalStateException().isThrownBy(wheel::close);
                })
                .get();
        assertThat(wheel.poll(1, note, ALL)).isOne();
    }

    @Test
    void ownershipCanBeHandedOver() throws Exception {
        long id = wheel.schedule(1, 1);
        FutureTask<Integer> polling = new FutureTask<>(() -> wheel.poll(1, note, ALL));
        Thread next = new Thread(polling, "next owner");
        wheel.handOver(next);
        assertEveryUseIsRefused(id, "next owner");
        next.start();
        assertThat(polling.get()).isOne();
    }

    @Test
    void afterReleaseTheNextThreadToCallIsTheOwnerAndReadingTheSizeDoesNotCount() throws Exception {
        long id = wheel.schedule(1, 1);
        wheel.release();
        assertThat(wheel.size()).isOne();
        assertThat(rig.pool(1).submit(() -> wheel.deadline(id)).get()).isOne();
        assertEveryUseIsRefused(id, "belong to the thread");
        assertThat(wheel.size()).isOne();
    }

    @Test
    void onceTheOwnerHasEndedTheNextThreadToCallIsTheOwner() throws Exception {
        Thread brief = new Thread(() -> wheel.schedule(1, 7));
        wheel.handOver(brief);
        brief.start();
        brief.join();
        wheel.poll(1, note, ALL);
        assertThat(tokens).containsExactly(7L);
    }

    @Test
    void threadsThatRaceForReleasedTimersHaveThemOneAtATime() {
        wheel.release();
        long armed = IntStream.range(0, 20_000)
                .parallel()
                .filter(token -> {
                    try {
                        wheel.schedule(1, token);
                        wheel.release();
                        return true;
                    } catch (IllegalStateException anotherOwnsThem) {
                        return false;
                    }
                })
                .count();
        assertThat(wheel.poll(1, note, ALL)).isEqualTo(armed).isPositive();
        assertThat(tokens).doesNotHaveDuplicates();
    }

    private void assertEveryUseIsRefused(long id, String reason) {
        assertThat(List.<ThrowingCallable>of(
                        () -> wheel.schedule(1, 1),
                        () -> wheel.reschedule(id, 2),
                        () -> wheel.cancel(id),
                        () -> wheel.deadline(id),
                        () -> wheel.poll(1, note, ALL),
                        () -> wheel.delayNanos(0),
                        () -> wheel.forEach(note),
                        () -> wheel.handOver(Thread.currentThread()),
                        () -> wheel.token(id),
                        () -> wheel.tryPoll(1, (due, token, deadline) -> true, ALL),
                        () -> wheel.cancelIf(token -> true),
                        () -> wheel.forEachInOrder(note),
                        () -> wheel.snapshot(OutputStream.nullOutputStream()),
                        wheel::clear,
                        wheel::release,
                        wheel::nextDeadline))
                .allSatisfy(
                        use -> assertThatIllegalStateException().isThrownBy(use).withMessageContaining(reason));
    }
}
