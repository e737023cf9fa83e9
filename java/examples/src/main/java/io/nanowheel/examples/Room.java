package io.nanowheel.examples;

import io.nanowheel.MissedTicks;
import io.nanowheel.Timer;
import io.nanowheel.TimerScope;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One match of the {@link GameServer}. Its timers and its players' input share a scope, so its fields need no lock. */
final class Room {
    static final Duration FRAME = Duration.ofSeconds(1).dividedBy(60);
    static final int MAX_CATCH_UP = 5;
    static final String MOVED = "moved";
    private static final Duration RESPAWN = Duration.ofMillis(510);

    /** What became of a match's frames. Those caught up were among the stepped, a whole frame or more late. */
    record Result(long stepped, long caughtUp, long dropped, long pickups) {
        Result plus(Result other) {
            return new Result(
                    stepped + other.stepped,
                    caughtUp + other.caughtUp,
                    dropped + other.dropped,
                    pickups + other.pickups);
        }
    }

    private final TimerScope scope;
    private final int frames;
    private final Timer respawn;
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private boolean prizeOnMap = true;
    private long stepped;
    private long caughtUp;
    private long dropped;
    private long pickups;
    private long moves;

    Room(TimerScope scope, int frames) {
        this.scope = scope;
        this.frames = frames;
        respawn = scope.timer(() -> prizeOnMap = true);
    }

    CompletableFuture<Result> play(long firstFrame) {
        scope.ticker(MissedTicks.catchUp(MAX_CATCH_UP), this::onFrame).resetAt(firstFrame, FRAME);
        return result;
    }

    /**
     * Takes a player's command from any thread. Unless this returns false, because the room has closed, the command is applied
     * and answered exactly once: between frames, during a pause, and even if the room closes before its turn.
     */
    boolean offer(String command, Consumer<String> reply) {
        return scope.tryExecute(() -> reply.accept(apply(command)));
    }

    /** Ends the match. Once the accepted commands have run nothing else writes the fields, so the caller may read them. */
    long closeAndCountMoves() throws InterruptedException {
        scope.closeAndAwait();
        return moves;
    }

    private String apply(String command) {
        switch (command) {
            case "move" -> {
                moves++;
                return MOVED;
            }
            case "pause" -> {
                scope.pause(); // holds the frames and the respawn
                return status();
            }
            case "resume" -> {
                String held = status();
                scope.resume();
                return held;
            }
            case "status" -> {
                return status();
            }
            default -> {
                return "expected move, pause, resume or status";
            }
        }
    }

    private String status() {
        return "frame " + stepped + ", next prize in " + respawn.remaining().toMillis() + " ms";
    }

    private void onFrame(long due, long missed) {
        dropped += Math.min(missed, framesLeft());
        if (framesLeft() > 0) {
            step(due);
        }
        if (framesLeft() == 0) {
            scope.close(); // stops the ticker and the respawn
            result.complete(new Result(stepped, caughtUp, dropped, pickups));
        }
    }

    private void step(long due) {
        stepped++;
        if (scope.nanoTime() - due >= FRAME.toNanos()) {
            caughtUp++;
        }
        if (prizeOnMap) {
            prizeOnMap = false;
            pickups++;
            respawn.resetAt(due + RESPAWN.toNanos());
        }
    }

    private long framesLeft() {
        return frames - stepped - dropped;
    }
}
