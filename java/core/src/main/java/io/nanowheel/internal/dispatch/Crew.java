package io.nanowheel.internal.dispatch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** An engine's threads, from when they start until they retire: the runners, of which the first is the driver, and a watcher. */
final class Crew {
    /** Copied on each change, so that going through it needs neither a lock nor memory. */
    volatile Runner[] runners;

    final Watcher watcher;

    /** When the keeper means to wake, or when the last one did. Guarded by the index's monitor. */
    long keeperWakesAt = System.nanoTime();

    private final RealTime driver;
    private final Threads threads;
    private final Runner first;
    private volatile boolean ended;

    Crew(RealTime driver) {
        this.driver = driver;
        threads = new Threads(driver.options, driver.backend);
        watcher = new Watcher(this, driver);
        first = new Runner(this, driver);
        runners = new Runner[] {first};
    }

    void start() {
        try {
            ExitHook.add(driver.alarm);
            watcher.thread = threads.start("watchdog", id -> watcher.run());
            threads.startDriver(bodyOf(first));
        } catch (RuntimeException | Error e) {
            end();
            throw e;
        }
    }

    /** All runners share this lambda. Linking another would cost the first hire milliseconds, while timers wait. */
    private IntConsumer bodyOf(Runner runner) {
        return kernelId -> {
            if (runner == first) {
                driver.alarm.woke(Long.MIN_VALUE); // to the first timers, starting a thread is a wake-up
            }
            runner.kernelId = kernelId;
            runner.run();
        };
    }

    /** Starts one more runner. Only the watcher calls this, holding no lock. */
    void hire() {
        Runner runner = new Runner(this, driver);
        synchronized (driver.index) {
            Runner[] more = Arrays.copyOf(runners, runners.length + 1);
            more[runners.length] = runner;
            runners = more;
        }
        try {
            threads.start("worker", bodyOf(runner));
        } catch (RuntimeException | Error e) {
            remove(runner);
            throw e;
        }
    }

    void remove(Runner runner) {
        synchronized (driver.index) {
            Runner[] fewer = new Runner[runners.length - 1];
            int kept = 0;
            for (Runner other : runners) {
                if (other != runner) {
                    fewer[kept++] = other;
                }
            }
            runners = fewer;
        }
    }

    /** The runners' threads that have started. */
    List<Thread> threads() {
        List<Thread> started = new ArrayList<>();
        for (Runner runner : runners) {
            Thread thread = runner.turn.thread;
            if (thread != null) {
                started.add(thread);
            }
        }
        return started;
    }

    /** Under the index's monitor: whether the driver has yet to run. Another thread would start no sooner. */
    boolean isStarting() {
        return first.turn.thread == null;
    }

    boolean isDriverInCallback() {
        return Turn.isInside(first.turn.calls());
    }

    boolean hasEnded() {
        return ended;
    }

    boolean isDriver(Runner runner) {
        return runner == first;
    }

    /** Under the index's monitor. */
    boolean hasOtherAwake(Runner runner) {
        for (Runner other : runners) {
            if (other != runner && !other.spare && other.turn.thread != null) {
                return true;
            }
        }
        return false;
    }

    /** Under the index's monitor: wakes a spare, if there is one. The oldest goes first, so that the others can retire. */
    boolean summon() {
        for (Runner runner : runners) {
            if (runner.spare) {
                summon(runner);
                return true;
            }
        }
        return false;
    }

    private static void summon(Runner runner) {
        runner.spare = false;
        LockSupport.unpark(runner.turn.thread);
    }

    /** Under the index's monitor: has the driver keep time in place of another runner, if the driver is free. */
    boolean handToDriver(Runner other) {
        boolean free = other != first && first.spare;
        if (free) {
            summon(first);
        }
        return free;
    }

    /** Ends the threads, unless one is busy: under {@code serial()}, a new crew's callback could then overlap it. */
    boolean endIfResting() {
        synchronized (driver.index) {
            for (Runner runner : runners) {
                if (!runner.spare && (runner.turn.thread == null || runner.turn.thread != driver.alarm.keeper())) {
                    return false;
                }
            }
            end();
            return true;
        }
    }

    void end() {
        synchronized (driver.index) {
            ended = true;
            driver.alarm.ring();
            for (Runner runner : runners) {
                LockSupport.unpark(runner.turn.thread);
            }
        }
        watcher.wake();
        ExitHook.remove(driver.alarm);
    }
}
