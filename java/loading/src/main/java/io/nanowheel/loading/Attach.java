package io.nanowheel.loading;

import io.nanowheel.MissedTicks;
import io.nanowheel.Timers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.consumer.RecordingStream;

/** Starts Flight Recorder when an engine is already running, and prints the engine that its first event names. */
public final class Attach {
    private Attach() {}

    /** Takes no arguments. */
    public static void main(String... args) {
        CompletableFuture<String> engine = new CompletableFuture<>();
        try (Timers timers =
                Timers.builder().name("running").exceptionHandler(stall -> {}).build()) {
            timers.tickFunc(Duration.ofMillis(10), MissedTicks.skip(), (due, missed) -> {});
            try (RecordingStream stream = new RecordingStream()) {
                stream.enable("io.nanowheel.LateTimer").with("over", "0 ns");
                stream.onEvent("io.nanowheel.LateTimer", event -> engine.complete(event.getString("engine")));
                stream.startAsync();
                System.out.println(engine.join());
            }
        }
    }
}
