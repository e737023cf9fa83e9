package io.nanowheel.recipes;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import io.nanowheel.netty.NettyTimer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LettuceTest {
    private static final ClientOptions RESP2 =
            ClientOptions.builder().protocolVersion(ProtocolVersion.RESP2).build();

    private final VirtualClock clock = new VirtualClock(0);

    @AutoClose
    private final Timers timers = Timers.builder().clock(clock).build();

    @Test
    void theEngineTimesOutACommandThatGetsNoReply() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var unused =
                    CompletableFuture.runAsync(() -> answerOnlyTheGreeting(server), task -> new Thread(task).start());
            RedisURI uri = RedisURI.create(server.getInetAddress().getHostAddress(), server.getLocalPort());
            uri.setTimeout(Duration.ofHours(1));

            NettyTimer timer = new NettyTimer(timers);
            ClientResources resources = ClientResources.builder().timer(timer).build();
            RedisClient client = RedisClient.create(resources, uri);

            try (client) {
                client.setOptions(RESP2);
                Future<String> reply = client.connect().async().get("key").toCompletableFuture();
                assertThat(timer.pendingTimeouts()).isPositive();
                clock.advance(Duration.ofHours(1));
                assertThat(reply)
                        .failsWithin(60, SECONDS)
                        .withThrowableThat()
                        .withCauseInstanceOf(RedisCommandTimeoutException.class);
            } finally {
                resources.shutdown(0, 10, SECONDS).sync();
            }
            assertThat(timer.newTimeout(timeout -> {}, 1, SECONDS).cancel())
                    .as("Lettuce has not stopped it")
                    .isTrue();
        }
    }

    /** A command is a line with the number of its words, then two lines for each word. */
    private static void answerOnlyTheGreeting(ServerSocket server) {
        try (Socket socket = server.accept()) {
            BufferedReader lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            for (String count = lines.readLine(); count != null; count = lines.readLine()) {
                List<String> command = lines.lines()
                        .limit(2 * Long.parseLong(count.substring(1)))
                        .toList();
                if (!command.contains("GET")) {
                    socket.getOutputStream().write("+OK\r\n".getBytes(US_ASCII));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
