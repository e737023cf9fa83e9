package io.nanowheel.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.nanowheel.PolledTimers;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * An order gateway whose heartbeats, order expiry and throttle all run on {@link PolledTimers}, in the thread that does
 * its I/O. {@link GatewayLoop} is the loop and {@link GatewaySession} the protocol; this is one trader's visit, and then one
 * during which the gateway restarts from a snapshot.
 */
public final class OrderGateway {
    private static final String REQUESTS = """
            NEW 1 300
            NEW 2 60000
            CANCEL 2
            NEW 3 400
            """;

    private OrderGateway() {}

    public static void main(String[] args) throws IOException {
        REQUESTS.lines().forEach(request -> System.out.println("        > " + request));
        long start = System.nanoTime();
        Consumer<String> print =
                reply -> System.out.printf("%4d ms < %s%n", (System.nanoTime() - start) / 1_000_000, reply);
        trade(print);
        System.out.println("Two more orders, and then a restart:");
        tradeAcrossARestart(print);
    }

    /** Sends a burst of requests, then stays silent until the gateway hangs up. */
    static void trade(Consumer<String> replies) throws IOException {
        GatewaySession.Limits limits =
                new GatewaySession.Limits(Duration.ofMillis(50), Duration.ofMillis(250), Duration.ofSeconds(1));
        try (GatewayLoop gateway = new GatewayLoop(limits);
                Socket trader = new Socket(InetAddress.getLoopbackAddress(), gateway.port())) {
            BufferedReader lines = send(trader, REQUESTS);
            gateway.start();
            lines.lines().forEach(replies);
        }
    }

    /** Places two orders with one gateway, and cancels one of them with the next. */
    static void tradeAcrossARestart(Consumer<String> replies) throws IOException {
        GatewaySession.Limits limits =
                new GatewaySession.Limits(Duration.ZERO, Duration.ofHours(1), Duration.ofHours(1));
        ByteArrayOutputStream saved = new ByteArrayOutputStream();
        try (GatewayLoop gateway = new GatewayLoop(limits);
                Socket trader = new Socket(InetAddress.getLoopbackAddress(), gateway.port())) {
            BufferedReader lines = send(trader, "NEW 1 3600000\nNEW 2 3600000\n");
            gateway.start();
            lines.lines().limit(2).forEach(replies);
            gateway.stop(saved);
            lines.lines().forEach(replies);
        }
        try (GatewayLoop gateway = new GatewayLoop(limits, new ByteArrayInputStream(saved.toByteArray()));
                Socket trader = new Socket(InetAddress.getLoopbackAddress(), gateway.port())) {
            gateway.start();
            send(trader, "RESUME 1\nCANCEL 2\n").lines().limit(2).forEach(replies);
        }
    }

    /** Returns the replies. */
    private static BufferedReader send(Socket trader, String requests) throws IOException {
        trader.getOutputStream().write(requests.getBytes(US_ASCII));
        return new BufferedReader(new InputStreamReader(trader.getInputStream(), US_ASCII));
    }
}
