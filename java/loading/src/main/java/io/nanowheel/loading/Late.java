package io.nanowheel.loading;

import io.nanowheel.TimerScope;
import io.nanowheel.Timers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Causes a stall and a late timer, and prints the dump's first line. */
public final class Late {
    private Late() {}

    /** Takes no arguments. */
    public static void main(String... args) {
        CompletableFuture<Throwable> stalled = new CompletableFuture<>();
        CompletableFuture<Boolean> fired = new CompletableFuture<>();
        try (Timers timers = Timers.builder()
                .name("late")
                .exceptionHandler(stalled::complete)
                .build()) {
            TimerScope room = timers.newScope("room");
            room.execute(stalled::join);
            room.afterFunc(Duration.ZERO, () -> fired.complete(true));
            fired.join();
            System.out.println(timers.dump().lines().findFirst().orElseThrow());
        }
    }
}
