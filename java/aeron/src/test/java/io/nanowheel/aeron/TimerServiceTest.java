package io.nanowheel.aeron;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.aeron.cluster.PriorityHeapTimerServiceSupplier;
import io.aeron.cluster.TimerService;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimerServiceTest {
    private final List<Long> fired = new ArrayList<>();
    private TimerService.TimerHandler handler = fired::add;
    private final TimerService service =
            new NanowheelTimerServiceSupplier(100).newInstance(MILLISECONDS, id -> handler.onTimerEvent(id));

    private static void drain(TimerService timers, long now) {
        for (int poll = 0; poll < 50; poll++) {
            assertThat(timers.poll(now)).isBetween(0, TimerService.POLL_LIMIT);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NANOSECONDS", "MICROSECONDS", "MILLISECONDS"})
    void withoutTiesItDoesWhatAeronsHeapDoes(TimeUnit unit) {
        List<Long> expected = new ArrayList<>();
        TimerService ours = new NanowheelTimerServiceSupplier().newInstance(unit, fired::add);
        TimerService heap = new PriorityHeapTimerServiceSupplier().newInstance(unit, expected::add);
        Random random = new Random(3);
        long now = unit.convert(20_000, TimeUnit.DAYS);
        for (int step = 0; step < 4096; step++) {
            long correlationId = random.nextLong(-100, 100);
            long deadline = (now + random.nextLong(1 << 24)) / 4096 * 4096 + step;
            ours.scheduleTimerForCorrelationId(correlationId, deadline);
            heap.scheduleTimerForCorrelationId(correlationId, deadline);
            long victim = random.nextLong(-200, 200);
            assertThat(ours.cancelTimerByCorrelationId(victim)).isEqualTo(heap.cancelTimerByCorrelationId(victim));
            if (step % 16 == 0) {
                now += random.nextLong(1 << 22);
                ours.currentTime(now);
                drain(ours, now);
                drain(heap, now);
            }
        }
        assertThat(fired).hasSizeGreaterThan(1000).isEqualTo(expected);
    }

    @Test
    void backPressureKeepsTheOrderAndLeavesTheTimerCancellable() {
        LongStream.range(0, 5).forEach(id -> service.scheduleTimerForCorrelationId(id, 10));
        handler = id -> id != 1 && id != 2 && fired.add(id);
        assertThat(service.poll(10)).isOne();
        assertThat(service.cancelTimerByCorrelationId(1)).isTrue();
        assertThat(service.poll(10)).isZero();
        handler = fired::add;
        service.poll(10);
        assertThat(fired).containsExactly(0L, 2L, 3L, 4L);
    }

    @Test
    void aHandlerMayScheduleItsOwnCorrelationIdAgain() {
        service.scheduleTimerForCorrelationId(7, 10);
        handler = id -> {
            service.scheduleTimerForCorrelationId(id, 20);
            return true;
        };
        assertThat(service.poll(10)).isOne();
        assertThat(service.cancelTimerByCorrelationId(7)).isTrue();
        assertThat(service.poll(20)).isZero();
    }

    @Test
    void aSnapshotIsInFiringOrderAndInTheClustersUnitWhicheverThreadTakesIt() {
        service.scheduleTimerForCorrelationId(1, Long.MAX_VALUE);
        service.scheduleTimerForCorrelationId(2, 10);
        service.scheduleTimerForCorrelationId(3, 10);
        service.scheduleTimerForCorrelationId(2, 10);
        List<Long> written = new ArrayList<>();
        CompletableFuture.runAsync(() -> service.snapshot((id, deadline) -> written.addAll(List.of(id, deadline))))
                .join();
        assertThat(written).containsExactly(3L, 10L, 2L, 10L, 1L, Long.MAX_VALUE);
        assertThat(service.poll(Long.MAX_VALUE)).isEqualTo(2);
    }
}
