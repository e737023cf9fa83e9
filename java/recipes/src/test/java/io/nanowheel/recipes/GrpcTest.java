package io.nanowheel.recipes;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.grpc.CallOptions;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GrpcTest {
    private static final MethodDescriptor<String, String> ASK = MethodDescriptor.newBuilder(new Empty(), new Empty())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("Oracle/Ask")
            .build();

    private final VirtualClock clock = new VirtualClock(0);
    private final String name = InProcessServerBuilder.generateName();

    @AutoClose
    private final Timers timers = Timers.builder().clock(clock).build();

    @AutoClose("shutdownNow")
    private final ManagedChannel channel = InProcessChannelBuilder.forName(name).build();

    @AutoClose("shutdownNow")
    @SuppressWarnings("UnusedVariable") // JUnit reads it
    private Server server;

    private void serve(ServerCalls.UnaryMethod<String, String> method) throws IOException {
        server = InProcessServerBuilder.forName(name)
                .addService(ServerServiceDefinition.builder("Oracle")
                        .addMethod(ASK, ServerCalls.asyncUnaryCall(method))
                        .build())
                .build()
                .start();
    }

    private String ask() throws Exception {
        Callable<String> request = () -> ClientCalls.blockingUnaryCall(channel, ASK, CallOptions.DEFAULT, "");
        long timeout = Duration.ofHours(1).toMillis();

        ScheduledExecutorService deadlines = timers.newScheduledExecutor(); // one for all calls

        try (var context = Context.current().withDeadlineAfter(timeout, MILLISECONDS, deadlines)) {
            return context.call(request);
        }
    }

    @Test
    void theEngineEndsACallThatGetsNoReply() throws Exception {
        serve((question, reply) -> clock.advance(Duration.ofHours(1)));
        assertThatExceptionOfType(StatusRuntimeException.class)
                .isThrownBy(this::ask)
                .extracting(failure -> failure.getStatus().getCode())
                .isEqualTo(Status.Code.DEADLINE_EXCEEDED);
    }

    @Test
    void aReplyStopsTheTimer() throws Exception {
        serve(GrpcTest::answer);
        assertThat(ask()).isEmpty();
        assertThat(timers.stats().stopped()).isOne();
        assertThat(timers.pending()).isZero();
    }

    private static void answer(String question, StreamObserver<String> reply) {
        reply.onNext(question);
        reply.onCompleted();
    }

    private static final class Empty implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(new byte[0]);
        }

        @Override
        public String parse(InputStream stream) {
            return "";
        }
    }
}
