package io.nanowheel.jna;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class NativeQueueTest {
    @AutoClose
    private final NativeQueue queue = NativeQueue.create(-100);

    private final Events events = new Events(3);

    private List<Long> poll(long now) {
        return IntStream.range(0, queue.poll(now, events))
                .mapToObj(events::token)
                .toList();
    }

    @Test
    void timersComeBackInOrderAndNeverEarlyAsManyAsThereIsRoomFor() {
        queue.schedule(30, 4);
        queue.schedule(-10, 1);
        queue.schedule(20, 2);
        queue.schedule(20, 3);
        queue.schedule(Long.MAX_VALUE, 5);
        assertThat(queue.nextDeadline()).isLessThanOrEqualTo(-10);
        assertThat(poll(-11)).isEmpty();
        assertThat(poll(30)).containsExactly(1L, 2L, 3L);
        assertThat(poll(Long.MAX_VALUE)).containsExactly(4L);
        assertThat(queue.size()).isOne();
    }

    @Test
    void aRestoredQueueListsAndFiresInTheSameOrderWithTheSameIds() throws IOException {
        long moved = queue.schedule(20, 3);
        queue.schedule(20, 2);
        queue.schedule(10, 1);
        queue.reschedule(moved, 20);
        try (NativeQueue restored = NativeQueue.restore(queue.snapshot())) {
            assertThat(restored.list(events)).isEqualTo(3);
            assertThat(events.id(2)).isEqualTo(moved);
            assertThat(IntStream.range(0, restored.tryPoll(20, events)).mapToObj(events::token))
                    .containsExactly(1L, 2L, 3L);
        }
    }

    @Test
    void snapshotsOfVersionOneAreReadInTurnAndBadOnesAreNamed() throws IOException {
        byte[] file = Files.readAllBytes(Path.of("../../native/test/snapshots-v1.bin"));
        ByteBuffer bytes = ByteBuffer.wrap(file);
        try (NativeQueue first = NativeQueue.restore(bytes);
                NativeQueue second = NativeQueue.restore(bytes)) {
            assertThat(List.of(first.size(), second.size())).containsExactly(4L, 2L);
        }
        assertThatIOException().isThrownBy(() -> NativeQueue.restore(bytes)).withMessageContaining("cut short");
        file[50]++;
        assertThatIOException()
                .isThrownBy(() -> NativeQueue.restore(bytes.rewind()))
                .withMessageContaining("damaged");
    }

    @Test
    void anEventCarriesItsIdTokenAndDeadlineAndNoMoreCanBeRead() {
        queue.schedule(1, 0);
        long id = queue.schedule(7, Long.MIN_VALUE);
        queue.poll(9, events);
        assertThat(List.of(events.id(1), events.token(1), events.deadline(1))).containsExactly(id, Long.MIN_VALUE, 7L);
        assertThat(events.size()).isEqualTo(2);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> events.id(2));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> events.id(-1));
    }

    @Test
    void aTimerCanBeMovedLookedUpAndCancelledUntilItsIdIsStale() {
        long id = queue.schedule(10, 1);
        assertThat(queue.reschedule(id, 50)).isTrue();
        assertThat(queue.deadline(id)).isEqualTo(50);
        assertThat(poll(49)).isEmpty();
        assertThat(queue.cancel(id)).isTrue();
        assertThat(queue.cancel(id)).isFalse();
        assertThat(queue.reschedule(id, 60)).isFalse();
        assertThat(queue.deadline(id)).isEqualTo(Long.MAX_VALUE);
        assertThat(poll(100)).isEmpty();
    }

    @Test
    void onlyAKeptTimerCanBeArmedAgainAfterFiring() {
        long once = queue.schedule(1, 1);
        long kept = queue.scheduleKept(1, 2);
        assertThat(poll(1)).containsExactly(1L, 2L);
        assertThat(queue.reschedule(once, 2)).isFalse();
        assertThat(queue.reschedule(kept, 2)).isTrue();
        assertThat(poll(2)).containsExactly(2L);
    }

    @Test
    void madeUpIdsAreRefused() {
        queue.schedule(1, 1);
        new Random(1)
                .longs(10_000)
                .forEach(id ->
                        assertThat(queue.cancel(id) || queue.reschedule(id, 0)).isFalse());
        assertThat(queue.size()).isOne();
    }

    @Test
    void badArgumentsAreNamedAndLoseNoTimer() {
        queue.schedule(1, 1);
        assertThatIllegalArgumentException().isThrownBy(() -> queue.reserve(-1)).withMessageContaining("capacity");
        assertThatIllegalArgumentException().isThrownBy(() -> queue.reserve(Long.MAX_VALUE));
        assertThatIllegalArgumentException().isThrownBy(() -> new Events(0));
        assertThatIllegalArgumentException().isThrownBy(() -> new Events(Integer.MAX_VALUE));
        assertThatNullPointerException().isThrownBy(() -> queue.poll(1, null));
        assertThat(poll(1)).containsExactly(1L);
    }

    @Test
    void everyCallAfterCloseIsAnException() {
        queue.close();
        queue.close();
        for (Runnable call : calls(queue)) {
            assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining("closed");
        }
    }

    @Test
    void callsThatRaceWithCloseEndInAnException() throws Exception {
        for (int round = 0; round < 100; round++) {
            NativeQueue racing = NativeQueue.create(0);
            Race.againstClose(racing, calls(racing));
        }
    }

    @Test
    void churningAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = 20_000;
        churn(rounds);
        long before = threads.getCurrentThreadAllocatedBytes();
        churn(rounds);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(rounds);
    }

    private void churn(int rounds) {
        for (int now = 0; now < rounds; now++) {
            long id = queue.schedule(now, 0);
            queue.reschedule(id, queue.deadline(id) + 1);
            queue.cancel(queue.schedule(now, 0));
            if (queue.poll(now, events) > 0) {
                queue.cancel(events.id(0));
            }
        }
    }

    private List<Runnable> calls(NativeQueue target) {
        return List.of(
                () -> target.reserve(100),
                () -> target.schedule(1, 1),
                () -> target.scheduleKept(1, 1),
                () -> target.reschedule(1, 1),
                () -> target.cancel(1),
                () -> target.deadline(1),
                () -> target.poll(1, events),
                () -> target.tryPoll(1, events),
                () -> target.list(events),
                target::snapshot,
                target::nextDeadline,
                target::size);
    }
}
