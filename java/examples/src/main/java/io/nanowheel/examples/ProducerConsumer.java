package io.nanowheel.examples;

import io.nanowheel.Channel;
import io.nanowheel.SelectLoop;
import io.nanowheel.Timers;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A consumer that waits for data or a timeout, which starts afresh in each round, until the channel is closed. */
public final class ProducerConsumer {
    private static final int ITEMS = 3;

    private final Timers timers;
    private final Channel<Integer> items = new Channel<>(0);

    private ProducerConsumer(Timers timers) {
        this.timers = timers;
    }

    public static void main(String[] args) throws InterruptedException {
        try (Timers timers = Timers.create()) {
            for (int gap : new int[] {100, 600}) {
                System.out.println("An item every " + gap + " ms, and a timeout of 500 ms:");
                run(timers, Duration.ofMillis(gap), Duration.ofMillis(500), line -> System.out.println("  " + line));
            }
        }
    }

    static void run(Timers timers, Duration gap, Duration timeout, Consumer<String> out) throws InterruptedException {
        ProducerConsumer pair = new ProducerConsumer(timers);
        new Thread(() -> pair.produce(gap), "producer").start();
        pair.consume(timeout, out);
    }

    private void produce(Duration gap) {
        try (items) {
            for (int item = 1; item <= ITEMS; item++) {
                timers.sleep(gap);
                items.send(item);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void consume(Duration timeout, Consumer<String> out) throws InterruptedException {
        SelectLoop<@Nullable Void> loop = new SelectLoop<>();
        loop.onReceive(items, item -> out.accept("item " + item), () -> loop.exit(null))
                .onTimeout(timers, timeout, () -> out.accept("timeout"))
                .run();
    }
}
