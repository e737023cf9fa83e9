package io.nanowheel.bench.throughput;

import io.nanowheel.Channel;
import io.nanowheel.Select;
import io.nanowheel.bench.child.Child;
import io.nanowheel.bench.child.Park;
import io.nanowheel.bench.child.Program;
import io.nanowheel.bench.child.Usage;
import io.nanowheel.bench.trial.Contender;
import io.nanowheel.bench.trial.Metric;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Values passed between threads: there and back with no buffer, or from several senders to one receiver. */
public final class Messaging implements Program {
    private static final String VALUE = "value";

    private interface Step {
        void take() throws InterruptedException;
    }

    /** A channel or a queue. */
    private record Pipe(Step send, Step receive) {}

    private final AtomicLong received = new AtomicLong();

    @Override
    public void run(Child child) throws ReflectiveOperationException {
        Usage.now();
        if (child.text("workload").equals("ping-pong")) {
            pingPong(child);
        } else {
            fanIn(child);
        }
        Park.during(child.number("warmup"));
        Usage before = Usage.now();
        long earlier = received.get();
        Park.during(child.number("duration"));
        double count = (double) (received.get() - earlier);
        Usage used = before.untilNow();
        child.report(Metric.WALL_NS, used.wallNanos() / count);
        child.report(Metric.CPU_NS, used.cpuNanos() / count);
        child.report(Metric.GARBAGE_BYTES, used.garbageBytes() / count);
    }

    private void pingPong(Child child) throws ReflectiveOperationException {
        Pipe there = unbuffered(child.contender());
        Pipe back = unbuffered(child.contender());
        repeat(child, () -> {
            there.receive().take();
            back.send().take();
        });
        repeat(child, () -> {
            there.send().take();
            receive(back);
        });
    }

    /** As in Go, each sender selects between its send and a channel that would cancel it. A queue has no such thing. */
    private void fanIn(Child child) throws ReflectiveOperationException {
        Channel<String> channel = new Channel<>(child.count("capacity"));
        Channel<String> cancel = new Channel<>(0);
        boolean ours = child.contender() == Contender.NANOWHEEL;
        Pipe pipe = ours ? of(channel) : of(new ArrayBlockingQueue<>(child.count("capacity")));
        for (int i = 0; i < child.count("senders"); i++) {
            Select select = new Select().onSend(channel, () -> VALUE, () -> {}).onReceive(cancel, why -> {});
            repeat(child, ours ? select::run : pipe.send());
        }
        repeat(child, () -> receive(pipe));
    }

    /** Only one thread counts, so it needs no atomic addition. */
    private void receive(Pipe pipe) throws InterruptedException {
        pipe.receive().take();
        received.setRelease(received.getPlain() + 1);
    }

    private static Pipe unbuffered(Contender contender) {
        return contender == Contender.NANOWHEEL ? of(new Channel<>(0)) : of(new SynchronousQueue<>());
    }

    private static Pipe of(Channel<String> channel) {
        return new Pipe(() -> channel.send(VALUE), channel::receive);
    }

    private static Pipe of(BlockingQueue<String> queue) {
        return new Pipe(() -> queue.put(VALUE), queue::take);
    }

    private static void repeat(Child child, Step step) throws ReflectiveOperationException {
        child.startThread(() -> {
            try {
                while (true) {
                    step.take();
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException("nothing interrupts these threads", e);
            }
        });
    }
}
