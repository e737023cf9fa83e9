package io.nanowheel.bench.soak;

import io.nanowheel.Dispatch;
import io.nanowheel.Precision;
import io.nanowheel.StallException;
import io.nanowheel.TimerScope;
import io.nanowheel.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** One engine from open to close. Any thread may play or nap; the thread that made it does the rest. */
final class Lifetime {
    static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final int SCOPES = 3;
    private static final int CROWD = 200;

    enum Mode {
        ISOLATED,
        SERIAL,
        EXECUTOR
    }

    final Tally tally = new Tally();
    private final RandomGenerator random;
    private final Timers timers;
    private final Mode mode;
    private final boolean exact;
    private final FickleExecutor executor = new FickleExecutor();

    /** The timers outside any scope. */
    private final Room hall;

    private final List<Match> matches = new CopyOnWriteArrayList<>();
    private final List<Room> closed = new ArrayList<>();
    private final List<Overload> overloads = new ArrayList<>();

    Lifetime(Mode mode, boolean exact, RandomGenerator random) {
        this.exact = exact;
        this.mode = mode;
        this.random = random;
        timers = Timers.builder()
                .dispatch(
                        switch (mode) {
                            case ISOLATED -> Dispatch.isolated();
                            case SERIAL -> Dispatch.serial();
                            case EXECUTOR -> Dispatch.on(executor);
                        })
                .precision(precision(random.nextInt(16)))
                .tolerance(Duration.ofNanos(exact ? 0 : 1L << random.nextInt(16, 24)))
                .exceptionHandler(this::handle)
                .build();
        tally.add(Count.TOLERANT, exact ? 0 : 1);
        hall = new Room(timers, tally, mode == Mode.SERIAL, exact, 1 << random.nextInt(8, 17));
        for (int i = 0; i < SCOPES; i++) {
            matches.add(newMatch());
        }
    }

    /** A spinning engine takes a core from the load, so it is rare. */
    private static Precision precision(int roll) {
        return roll == 0 ? Precision.SPIN : roll < 5 ? Precision.EFFICIENT : Precision.PRECISE;
    }

    private Match newMatch() {
        return new Match(anyScope(), tally, exact, random);
    }

    private TimerScope anyScope() {
        return random.nextBoolean() ? timers.newScope() : timers.newScope(executor);
    }

    private void handle(Throwable failure) {
        if (failure.equals(Antic.EXCEPTION) || failure.equals(Antic.ERROR)) {
            tally.add(Count.HANDLED);
        } else if (failure instanceof StallException) {
            tally.add(Count.STALLS);
        } else if (failure.getClass() == RejectedExecutionException.class) {
            tally.add(Count.REJECTIONS);
        } else {
            tally.fault(Count.BROKEN, "the exception handler was given " + failure);
        }
    }

    int play(RandomGenerator dice) {
        return dice.nextBoolean()
                ? hall.play(dice)
                : matches.get(dice.nextInt(SCOPES)).play(dice);
    }

    /** Sleeps on the engine, and adds the outcome to a tally that outlives it. */
    void nap(long nanos, Tally total) {
        long deadline = timers.nanoTime() + nanos;
        Room.unlessClosed(() -> {
            try {
                timers.sleepUntil(deadline);
            } catch (InterruptedException e) {
                total.fault(Count.BROKEN, "a sleeper was interrupted");
            }
            new Venue(total, timers::nanoTime, false, exact).requireReached(deadline, "a sleep ended");
            total.add(Count.SLEEPS);
            return true;
        });
    }

    /** Replaces one scope or a child of one. Now and then it pauses another, or plays a game in lockstep. */
    void step() {
        if (random.nextInt(4) == 0) {
            matches.get(random.nextInt(SCOPES)).anyMember(random).pauseAndChangeRate(random, PATIENCE_NANOS);
        }
        if (random.nextInt(4) == 0) {
            Replay.check(anyScope(), tally, random.nextLong(), PATIENCE_NANOS);
        }
        int index = random.nextInt(SCOPES);
        Match match = matches.get(index);
        if (random.nextInt(3) == 0) {
            closed.addAll(match.anyMember(random).replaceChild(random, PATIENCE_NANOS));
        } else {
            closed.addAll(match.end(random, PATIENCE_NANOS));
            matches.set(index, newMatch());
        }
    }

    /** The engine's own room, and then those of its scopes. */
    private List<Room> open() {
        return Stream.concat(Stream.of(hall), matches.stream().flatMap(match -> match.rooms().stream()))
                .toList();
    }

    /** Sets far more threads than there are cores on one room, all at once. */
    void crowd() {
        ToIntFunction<RandomGenerator> play = random.nextInt(4) == 0 ? hall::play : matches.get(0)::play;
        Phaser together = new Phaser(CROWD + 1);
        for (int i = 0; i < CROWD; i++) {
            RandomGenerator dice = new SplittableRandom(random.nextLong());
            Runnable member = () -> {
                together.arriveAndAwaitAdvance();
                for (int round = 0; round < 50; round++) {
                    var unused = play.applyAsInt(dice);
                }
                together.arrive();
            };
            new Thread(member, "crowd-" + i).start();
        }
        together.arriveAndAwaitAdvance();
        together.arriveAndAwaitAdvance();
        tally.add(Count.CROWDS);
    }

    /**
     * Overloads the engine, and checks meanwhile that every lagging ticker and every other room is served. An engine that
     * can add threads gets more blocking scopes than it may have threads. A serial engine keeps one deadline order, so
     * everything on it falls behind together: there, the other rooms are checked once the overload has ended.
     */
    void overload() {
        Overload overload = new Overload(tally, exact);
        overloads.add(overload);
        overload.addCrowded(anyScope());
        overload.addBlocking(timers.newScope(executor));
        for (int i = mode == Mode.ISOLATED ? 300 : 2; i > 0; i--) {
            overload.addBlocking(timers.newScope());
        }
        overload.audit(PATIENCE_NANOS, mode == Mode.SERIAL);
        if (mode != Mode.SERIAL) {
            open().forEach(room -> room.audit(PATIENCE_NANOS));
        }
        overload.close();
        tally.add(Count.OVERLOADS);
    }

    /** Closes the engine while others use it, and compares the accounts with the engine's own counters. */
    void close() {
        List<Room> open = open();
        open.forEach(room -> room.audit(PATIENCE_NANOS));
        open.forEach(room -> room.venue.beginClose());
        open.forEach(room -> room.close(PATIENCE_NANOS));
        closed.addAll(open);
        tally.add(Count.ENGINES);

        requireSame("callbacks", this::callbacks, () -> timers.stats().fired());
        requireSame("failed callbacks", () -> tally.get(Count.THROWN), () -> tally.get(Count.HANDLED));
        closed.forEach(Room::settle);
        overloads.forEach(Overload::settle);
        executor.shutdown();
        // An arming that meets a close may be made and then stopped, which only the engine counts.
        long stops = tally.get(Count.STOPPED) + tally.get(Count.DROPPED);
        compare("stops", stops, timers.stats().stopped(), tally.get(Count.RACED));
    }

    private long callbacks() {
        return tally.get(Count.FIRED) + tally.get(Count.TICKS);
    }

    /** A callback that began just before the close may have yet to be counted, by either side. */
    private void requireSame(String what, LongSupplier ours, LongSupplier engines) {
        if (!Room.await(() -> ours.getAsLong() == engines.getAsLong(), System.nanoTime() + PATIENCE_NANOS)) {
            compare(what, ours.getAsLong(), engines.getAsLong(), 0);
        }
    }

    private void compare(String what, long ours, long engines, long unseen) {
        if (engines < ours || engines > ours + unseen) {
            tally.fault(Count.LOST, "the accounts show " + ours + " " + what + " and the engine " + engines);
        }
    }
}
