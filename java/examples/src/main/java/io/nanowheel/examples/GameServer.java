package io.nanowheel.examples;

import io.nanowheel.Timers;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * 500 rooms at 60 Hz on one game thread, which stalls for a quarter of a second. Each room then catches up a few frames,
 * drops the rest, and is back on its grid. After that come the {@link OnlineMatches}, with players' input from Netty.
 */
public final class GameServer {
    static final int ROOMS = 500;
    static final int FRAMES = 120;
    static final Duration STALL_AT = Duration.ofMillis(500);
    static final Duration STALL = Room.FRAME.multipliedBy(15);

    private GameServer() {}

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        System.out.printf("%d rooms play %d frames each, through a stall of %d ms.%n", ROOMS, FRAMES, STALL.toMillis());
        Room.Result total = playInRealTime();
        System.out.printf(
                "%d frames stepped, %d of them catching up; %d dropped; %d prizes picked up.%n",
                total.stepped(), total.caughtUp(), total.dropped(), total.pickups());

        OnlineMatches.Report online = OnlineMatches.play();
        System.out.printf("A player pauses a match at %s.%n", online.atPause());
        System.out.printf("After %d ms it resumes at %s.%n", OnlineMatches.PAUSE.toMillis(), online.atResume());
        Player.Moves moves = online.moves();
        System.out.printf(
                "%d rooms close under input. Of %d moves, %d were refused and %d accepted; the rooms applied %d.%n",
                OnlineMatches.ROOMS, moves.sent(), moves.refused(), moves.accepted(), online.applied());
    }

    static Room.Result playInRealTime() {
        ExecutorService gameThread = Executors.newSingleThreadExecutor();
        try (Timers timers = Timers.create()) {
            CompletableFuture<Room.Result> total = openRooms(timers, gameThread);
            timers.newScope(gameThread).afterFunc(STALL_AT, () -> stall(timers));
            return total.join();
        } finally {
            gameThread.shutdownNow();
        }
    }

    /** Staggers the rooms over one frame, so that the load is even and no room waits behind all the others. */
    static CompletableFuture<Room.Result> openRooms(Timers timers, Executor gameThread) {
        long start = timers.nanoTime();
        CompletableFuture<Room.Result> total = CompletableFuture.completedFuture(new Room.Result(0, 0, 0, 0));
        for (int i = 1; i <= ROOMS; i++) {
            Room room = new Room(timers.newScope(gameThread), FRAMES);
            total = total.thenCombine(room.play(start + Room.FRAME.toNanos() * i / ROOMS), Room.Result::plus);
        }
        return total;
    }

    private static void stall(Timers timers) {
        try {
            timers.sleep(STALL);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
