package io.nanowheel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.nanowheel.testing.Garbage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Back-pressure, changes in bulk, and many instances. */
class PolledTimersEventLoopTest {
    private static final int ALL = Integer.MAX_VALUE;
    private static final long HOUR = 3_600_000_000_000L;

    private final PolledTimers wheel = PolledTimers.create(0);
    private final List<PolledTimers> many = new ArrayList<>();
    private final List<Long> tokens = new ArrayList<>();
    private final PolledTimers.TryHandler accept = (id, token, deadline) -> tokens.add(token);

    @AfterEach
    void close() {
        wheel.close();
        many.forEach(PolledTimers::close);
    }

    private long[] scheduleTies(int count, long deadline) {
        return LongStream.range(0, count)
                .map(token -> wheel.schedule(deadline, token))
                .toArray();
    }

    @Test
    void aDeclinedTimerEndsTheCallAndIsFirstNextTime() {
        long[] ids = scheduleTies(4, 10);
        assertThat(wheel.tryPoll(10, (id, token, deadline) -> token != 1, ALL)).isOne();
        assertThat(wheel.deadline(ids[1])).isEqualTo(10);
        assertThat(wheel.delayNanos(10)).isZero();
        assertThat(wheel.tryPoll(10, accept, 2)).isEqualTo(2);
        assertThat(tokens).containsExactly(1L, 2L);
        assertThat(wheel.size()).isOne();
    }

    @Test
    void whatAHandlerDoesToTheOfferedTimerStandsWhateverItReturns() {
        long[] ids = scheduleTies(3, 10);
        assertThat(wheel.tryPoll(
                        10, (id, token, deadline) -> token == 0 ? wheel.reschedule(id, 5) : !wheel.cancel(id), ALL))
                .isOne();
        assertThat(LongStream.of(ids).map(wheel::deadline)).containsExactly(5L, Long.MAX_VALUE, 10L);
        assertThat(wheel.size()).isEqualTo(2);
    }

    @Test
    void aHandlerThatThrowsHasTakenItsTimerAndNoOther() throws IOException {
        scheduleTies(2, 10);
        assertThatIllegalStateException()
                .isThrownBy(() -> wheel.tryPoll(
                        10,
                        (id, token, deadline) -> {
                            wheel.release();
                            return false;
                        },
                        ALL));
        wheel.snapshot(OutputStream.nullOutputStream());
        wheel.tryPoll(10, accept, ALL);
        assertThat(tokens).containsExactly(1L);
    }

    @Test
    @Tag("native")
    void aCrowdAtOneDeadlineIsSortedOverManyCallsAndKeepsItsOrder() {
        int crowd = 50_000;
        scheduleTies(crowd, HOUR);
        int idleCalls = 0;
        while (wheel.tryPoll(HOUR, accept, 20) == 0) {
            assertThat(wheel.delayNanos(HOUR)).isZero();
            idleCalls++;
        }
        assertThat(idleCalls).isBetween(crowd / 1100, crowd / 100);
        wheel.tryPoll(HOUR, accept, ALL);
        assertThat(tokens).hasSize(crowd).isSorted();
    }

    @Test
    void afterClearEveryEarlierIdIsStaleEvenThatOfTheRunningHandler() {
        long[] ids = scheduleTies(500, 10);
        assertThat(wheel.poll(
                        10,
                        (id, token, deadline) -> {
                            wheel.clear();
                            assertThat(wheel.reschedule(id, 20)).isFalse();
                        },
                        ALL))
                .isOne();
        assertThat(wheel.size()).isZero();
        scheduleTies(500, 10);
        assertThat(LongStream.of(ids)).noneMatch(wheel::cancel);
        assertThat(wheel.size()).isEqualTo(500);
    }

    @Test
    void theTokenOfAStaleIdIsAnExceptionOrTheValueGiven() {
        long id = wheel.schedule(10, -7);
        assertThat(wheel.token(id)).isEqualTo(-7);
        wheel.cancel(id);
        assertThat(wheel.token(id, 99)).isEqualTo(99);
        assertThatExceptionOfType(NoSuchElementException.class).isThrownBy(() -> wheel.token(id));
    }

    @Test
    void aVisitorInOrderIsNotShownWhatItHasCancelledAndMayClose() {
        long[] ids = scheduleTies(5, 10);
        wheel.forEachInOrder((id, token, deadline) -> {
            tokens.add(token);
            wheel.cancel(ids[1]);
            if (token == 3) {
                wheel.close();
            }
        });
        assertThat(tokens).containsExactly(0L, 2L, 3L);
    }

    @Test
    void aTestThatClosesTheTimersIsAskedNoMore() {
        scheduleTies(5, 10);
        assertThat(wheel.cancelIf(token -> {
                    wheel.close();
                    return !tokens.add(token);
                }))
                .isZero();
        assertThat(tokens).hasSize(1);
    }

    @Test
    void offeringLookingUpCancellingInBulkAndReleasingMakeNoGarbage() throws Exception {
        assertThat(Garbage.leastBytes(() -> {
                    wheel.token(wheel.schedule(1, 1));
                    wheel.schedule(1, 2);
                    wheel.tryPoll(1, (id, token, deadline) -> token == 1, ALL);
                    wheel.cancelIf(token -> token == 2);
                    wheel.release();
                }))
                .isZero();
        assertThat(wheel.size()).isZero();
    }

    @Test
    @Tag("native")
    void smallInstancesTakeNoMemoryMaps() throws IOException {
        Path maps = Path.of("/proc/self/maps");
        int before = Files.readAllLines(maps).size();
        for (int i = 0; i < 4000; i++) {
            many.add(PolledTimers.create(0));
            many.get(i).schedule(HOUR, 0);
        }
        for (int i = 0; i < many.size(); i += 2) {
            many.get(i).close();
        }
        assertThat(Files.readAllLines(maps).size() - before).isLessThan(500);
    }
}
