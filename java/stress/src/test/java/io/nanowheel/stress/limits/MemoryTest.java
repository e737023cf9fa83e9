package io.nanowheel.stress.limits;

import static io.nanowheel.stress.limits.Self.MB;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.nanowheel.PolledTimers;
import io.nanowheel.Timer;
import io.nanowheel.TimerLimitException;
import io.nanowheel.Timers;
import java.util.ArrayList;
import java.util.List;

class MemoryTest {
    private final Runs runs = new Runs();
    private final Timers timers = Timers.create();

    private List<Timer> armDistant(int count) {
        List<Timer> armed = new ArrayList<>(count);
        long first = timers.nanoTime() + HOURS.toNanos(1);
        for (int i = 0; i < count; i++) {
            armed.add(timers.atFunc(first + 1000L * i, runs));
        }
        return armed;
    }

    private void awaitResidentBelow(long bytes) {
        await().untilAsserted(() -> assertThat(Self.residentBytes())
                .as("resident, with %s", timers.stats())
                .isLessThan(bytes));
    }

    @InChildJvm(heap = "1400m")
    void tenMillionTimersAreHeldAndEachFiresOrStops() throws Exception {
        long before = Self.residentBytes();
        List<Timer> armed = armDistant(10_000_000);
        assertThat(timers.pending()).isEqualTo(10_000_000);
        assertThat(Self.residentBytes() - before).isLessThan(64L * 10_000_000);

        int werePending = 0;
        for (int i = 0; i < armed.size(); i++) {
            werePending += (i % 10 == 0
                            ? armed.get(i).reset(0, NANOSECONDS)
                            : armed.get(i).stop())
                    ? 1
                    : 0;
        }

        assertThat(werePending).isEqualTo(10_000_000);
        runs.awaitExactly(1_000_000, timers);
        awaitResidentBelow(before + 40 * MB);
    }

    @InChildJvm(backends = "native", heap = "256m")
    void memoryReturnsAfterABurstHasFired() throws Exception {
        long before = Self.residentBytes();
        List<Timer> armed = armDistant(2_000_000);
        assertThat(Self.residentBytes()).isGreaterThan(before + 60 * MB);

        long soon = timers.nanoTime() + 200_000_000;
        armed.forEach(timer -> timer.resetAt(soon));

        runs.awaitExactly(2_000_000, timers);
        awaitResidentBelow(before + 30 * MB);
    }

    @InChildJvm(heap = "256m")
    void theHeapEmptiesAfterABurstHasFired() {
        long before = Self.liveHeapBytes();
        List<Timer> armed = armDistant(1_000_000);
        assertThat(Self.liveHeapBytes()).isGreaterThan(before + 40 * MB);

        armed.forEach(timer -> timer.reset(0, NANOSECONDS));
        armed.clear();

        runs.awaitExactly(1_000_000, timers);
        await().untilAsserted(() -> assertThat(Self.liveHeapBytes()).isLessThan(before + 8 * MB));
    }

    @InChildJvm(backends = "native", heap = "256m")
    void outOfNativeMemoryArmingIsRefusedAndWhatIsArmedStillFires() throws Exception {
        List<Timer> armed = armDistant(1);
        Self.leaveAddressSpace(48 * MB);

        assertThatExceptionOfType(TimerLimitException.class)
                .isThrownBy(() -> {
                    while (true) {
                        armed.add(timers.afterFunc(1, HOURS, runs));
                    }
                })
                .withMessageContaining("native memory");
        assertThat(timers.pending()).isEqualTo(armed.size()).isGreaterThan(100_000);

        armed.forEach(timer -> timer.reset(0, NANOSECONDS));
        runs.awaitExactly(armed.size(), timers);
        timers.afterFunc(0, NANOSECONDS, runs);
        runs.awaitExactly(armed.size() + 1L, timers);
    }

    @InChildJvm(backends = "native")
    void outOfNativeMemoryPolledTimersRefuseAndKeepWhatTheyHave() throws Exception {
        PolledTimers polled = PolledTimers.create(0);
        Self.leaveAddressSpace(48 * MB);

        assertThatExceptionOfType(TimerLimitException.class)
                .isThrownBy(() -> {
                    while (true) {
                        polled.schedule(1000 * (runs.count() + 1), runs.count());
                        runs.run();
                    }
                })
                .withMessageContaining("native memory");

        long[] next = {0};
        polled.poll(HOURS.toNanos(1), (id, token, deadline) -> next[0] += token == next[0] ? 1 : 0, Integer.MAX_VALUE);
        assertThat(next[0]).isEqualTo(runs.count()).isGreaterThan(100_000);
    }

    @InChildJvm(backends = "native")
    void aCapacityThatCannotBeHadIsRefusedWhenBuilding() throws Exception {
        Self.leaveAddressSpace(48 * MB);

        assertThatExceptionOfType(TimerLimitException.class)
                .isThrownBy(() -> Timers.builder().capacity(10_000_000).build())
                .withMessageContaining("native memory");
    }
}
