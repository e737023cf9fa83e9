package io.nanowheel.stress.channels;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.nanowheel.Channel;
import io.nanowheel.ChannelTimer;
import io.nanowheel.Select;
import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.api.Test;

/** Lincheck interleaves random calls, and looks for an order in which a plain model gives the same results. */
public class LinearizabilityTest {
    private static final int CAPACITY = 2;
    private static final Timers AT_ZERO =
            Timers.builder().clock(new VirtualClock(0)).build();

    private static void check(Class<?> calls, Class<?> model) {
        new ModelCheckingOptions()
                .iterations(Effort.times(10))
                .invocationsPerIteration(50)
                .actorsBefore(1)
                .actorsPerThread(3)
                .actorsAfter(2)
                .sequentialSpecification(model)
                .check(calls);
    }

    @Test
    void aChannelActsAsABoundedList() {
        check(ChannelCalls.class, ChannelModel.class);
    }

    @Test
    void aChannelTimerActsAsOneDeadline() {
        check(TimerCalls.class, TimerModel.class);
    }

    public static class ChannelCalls {
        private final Channel<Integer> channel = new Channel<>(CAPACITY);

        @Operation
        public boolean trySend(int value) {
            return channel.trySend(value);
        }

        @Operation
        public Integer tryReceive() {
            return channel.tryReceive();
        }

        @Operation
        public String select() throws InterruptedException {
            String[] chosen = {null};
            new Select()
                    .onReceive(channel, value -> chosen[0] = "got " + value, () -> chosen[0] = "closed")
                    .onDefault(() -> chosen[0] = "default")
                    .run();
            return chosen[0];
        }

        @Operation
        public boolean selectSend(int value) throws InterruptedException {
            boolean[] sent = {false};
            new Select()
                    .onSend(channel, () -> value, () -> sent[0] = true)
                    .onDefault(() -> {})
                    .run();
            return sent[0];
        }

        @Operation
        public int size() {
            return channel.size();
        }

        @Operation(runOnce = true)
        public void close() {
            channel.close();
        }
    }

    public static class ChannelModel {
        private final List<Integer> values = new ArrayList<>();
        private boolean closed;

        public boolean trySend(int value) {
            if (closed) {
                throw new IllegalStateException();
            }
            return values.size() < CAPACITY && values.add(value);
        }

        public Integer tryReceive() {
            return values.isEmpty() ? null : values.remove(0);
        }

        public String select() {
            return !values.isEmpty() ? "got " + values.remove(0) : closed ? "closed" : "default";
        }

        public boolean selectSend(int value) {
            return trySend(value);
        }

        public int size() {
            return values.size();
        }

        public void close() {
            closed = true;
        }
    }

    public static class TimerCalls {
        private final ChannelTimer timer = AT_ZERO.newTimer(0, NANOSECONDS);

        @Operation
        public boolean resetAt(int deadline) {
            return timer.resetAt(deadline);
        }

        @Operation
        public boolean stop() {
            return timer.stop();
        }

        @Operation
        public Long select() throws InterruptedException {
            Long[] received = {null};
            new Select()
                    .onTimer(timer.channel(), due -> received[0] = due)
                    .onDefault(() -> {})
                    .run();
            return received[0];
        }
    }

    public static class TimerModel {
        private long deadline;
        private boolean pending = true;

        public boolean resetAt(int newDeadline) {
            boolean wasPending = pending;
            deadline = newDeadline;
            pending = true;
            return wasPending;
        }

        public boolean stop() {
            boolean wasPending = pending;
            pending = false;
            return wasPending;
        }

        public Long select() {
            return deadline <= 0 && stop() ? deadline : null;
        }
    }
}
