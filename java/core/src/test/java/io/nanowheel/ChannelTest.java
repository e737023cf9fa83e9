package io.nanowheel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Waits;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelTest {
    private final Channel<String> channel = new Channel<>(1);

    @ParameterizedTest
    @ValueSource(ints = {1, 16, 17, 1000})
    void itHoldsItsCapacityFirstInFirstOut(int capacity) {
        Channel<Integer> numbers = new Channel<>(capacity);
        for (int i = 0; i < capacity; i++) {
            assertThat(numbers.trySend(i)).isTrue();
        }
        assertThat(numbers.trySend(-1)).isFalse();
        assertThat(numbers.size()).isEqualTo(numbers.capacity()).isEqualTo(capacity);
        for (int i = 0; i < capacity; i++) {
            assertThat(numbers.tryReceive()).isEqualTo(i);
        }
        assertThat(numbers.tryReceive()).isNull();
    }

    @Test
    void theLargestCapacityIsNotAllocatedUpFront() {
        assertThat(new Channel<String>(Integer.MAX_VALUE).trySend("a")).isTrue();
    }

    @Test
    void badArgumentsAreRefusedByName() {
        assertThatIllegalArgumentException().isThrownBy(() -> new Channel<>(-1)).withMessageContaining("capacity");
        assertThatNullPointerException().isThrownBy(() -> channel.send(null)).withMessageContaining("null");
        assertThatNullPointerException().isThrownBy(() -> channel.trySend(null));
        assertThat(channel.size()).isZero();
    }

    @Test
    void aReceiverWaitsForAValue() throws Exception {
        Background<String> receiver = Background.call(channel::receive).blocked();
        channel.send("a");
        assertThat(receiver.get()).isEqualTo("a");
    }

    @Test
    void aSenderWaitsForRoom() throws Exception {
        channel.send("a");
        Background<Void> sender = Background.run(() -> channel.send("b")).blocked();
        assertThat(channel.receive()).isEqualTo("a");
        sender.get();
        assertThat(channel.tryReceive()).isEqualTo("b");
    }

    @Test
    void aClosedChannelRefusesSendsAndGivesUpWhatItHolds() throws Exception {
        channel.send("a");
        assertThat(channel.isClosed()).isFalse();
        channel.close();
        channel.close();
        assertThat(channel.isClosed()).isTrue();
        assertThatIllegalStateException().isThrownBy(() -> channel.send("b")).withMessageContaining("closed");
        assertThatIllegalStateException().isThrownBy(() -> channel.trySend("b"));
        assertThat(channel.receive()).isEqualTo("a");
        assertThat(channel.receive()).isNull();
    }

    @Test
    void closingReleasesEveryReceiver() throws Exception {
        Background<String> first = Background.call(channel::receive).blocked();
        Background<String> second = Background.call(channel::receive).blocked();
        channel.close();
        assertThat(first.get()).isNull();
        assertThat(second.get()).isNull();
    }

    @Test
    void closingFailsEverySender() throws Exception {
        channel.send("a");
        Background<Void> first = Background.run(() -> channel.send("b")).blocked();
        Background<Void> second = Background.run(() -> channel.send("c")).blocked();
        channel.close();
        assertThat(List.of(first.failure(), second.failure())).hasOnlyElementsOfType(IllegalStateException.class);
        assertThat(channel.receive()).isEqualTo("a");
        assertThat(channel.receive()).isNull();
    }

    @Test
    void anInterruptedThreadNeitherSendsNorTakes() throws Exception {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> channel.send("a")).isInstanceOf(InterruptedException.class);
        channel.send("b");
        Thread.currentThread().interrupt();
        assertThatThrownBy(channel::receive).isInstanceOf(InterruptedException.class);

        Background<Void> sender = Background.run(() -> channel.send("c")).blocked();
        sender.thread.interrupt();
        assertThat(sender.failure()).isInstanceOf(InterruptedException.class);
        assertThat(channel.tryReceive()).isEqualTo("b");
        assertThat(channel.tryReceive()).isNull();
    }

    @Test
    void aValueMeantForAnInterruptedReceiverGoesToTheNext() throws Exception {
        for (int round = 0; round < 20; round++) {
            Background<String> quitter = Background.call(channel::receive).blocked();
            Background<String> next = Background.call(channel::receive).blocked();
            quitter.thread.interrupt();
            channel.send("a");
            assertThat(quitter.failure()).isInstanceOf(InterruptedException.class);
            assertThat(next.get()).isEqualTo("a");
        }
    }

    @Test
    void roomMeantForAnInterruptedSenderGoesToTheNext() throws Exception {
        channel.send("a");
        for (int round = 0; round < 20; round++) {
            Background<Void> quitter = Background.run(() -> channel.send("b")).blocked();
            Background<Void> next = Background.run(() -> channel.send("a")).blocked();
            quitter.thread.interrupt();
            assertThat(channel.receive()).isEqualTo("a");
            assertThat(quitter.failure()).isInstanceOf(InterruptedException.class);
            next.get();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 8})
    void manySendersAndReceiversPassEachValueOnceAndInItsSendersOrder(int capacity) throws Exception {
        int senders = 3;
        int each = 2_000;
        Channel<Integer> numbers = new Channel<>(capacity);
        List<Background<List<Integer>>> receivers = Stream.generate(() -> Background.call(() -> drain(numbers)))
                .limit(3)
                .toList();
        AtomicInteger nextSender = new AtomicInteger();
        Background.runOnEach(senders, () -> {
            int first = nextSender.getAndIncrement() * each;
            for (int i = 0; i < each; i++) {
                numbers.send(first + i);
            }
        });
        numbers.close();

        List<Integer> all = new ArrayList<>();
        for (Background<List<Integer>> receiver : receivers) {
            List<Integer> got = receiver.get();
            IntStream.range(0, senders)
                    .forEach(sender -> assertThat(got.stream().filter(value -> value / each == sender))
                            .isSorted());
            all.addAll(got);
        }
        all.sort(null);
        assertThat(all).isEqualTo(IntStream.range(0, senders * each).boxed().toList());
    }

    @Test
    void itKeepsNeitherAReceivedValueNorAThreadThatWaited() throws Exception {
        Channel<Object> objects = new Channel<>(1);
        for (WeakReference<Object> gone : passOneValue(objects)) {
            Waits.untilCollected(gone);
        }
        assertThat(objects.size()).isZero();
    }

    private static List<WeakReference<Object>> passOneValue(Channel<Object> objects) throws Exception {
        Background<Object> receiver = Background.call(objects::receive).blocked();
        objects.send(new Object());
        return List.of(new WeakReference<>(receiver.get()), new WeakReference<>(receiver.thread));
    }

    private static List<Integer> drain(Channel<Integer> numbers) throws InterruptedException {
        List<Integer> got = new ArrayList<>();
        for (Integer value = numbers.receive(); value != null; value = numbers.receive()) {
            got.add(value);
        }
        return got;
    }
}
