package io.nanowheel.bench.soak;

import io.nanowheel.Timers;
import io.nanowheel.bench.child.Child;
import io.nanowheel.bench.child.Park;
import io.nanowheel.bench.child.Proc;
import io.nanowheel.bench.child.Program;
import io.nanowheel.bench.soak.Lifetime.Mode;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The soak's own JVM. Players load one engine of each dispatch mode, and a keeper for each mode replaces its engine. */
public final class Soak implements Program {
    private static final long MILLI = 1_000_000;
    private static final long PROGRESS_NANOS = 10_000 * MILLI;

    private final Tally total = new Tally();
    private final List<Lifetime> engines = new CopyOnWriteArrayList<>();
    private final AtomicLong armed = new AtomicLong();
    private long target;

    @Override
    public void run(Child child) {
        target = child.number("armings");
        SplittableRandom seeds = new SplittableRandom(child.number("seed"));
        try (Timers timers = Timers.create()) {
            System.out.printf(
                    "Soaking the %s back end: %,d armings, %d threads, seed %d%n",
                    timers.stats().backend(), target, child.count("threads"), child.number("seed"));
        }
        long start = System.nanoTime();
        System.out.println(progress(start));

        List<Thread> threads = new ArrayList<>();
        for (Mode mode : Mode.values()) {
            SplittableRandom random = seeds.split();
            int place = engines.size();
            engines.add(newEngine(mode, place, random));
            threads.add(new Thread(() -> keep(place, mode, random), "keeper-" + mode));
        }
        for (int i = 0; i < child.count("threads"); i++) {
            SplittableRandom random = seeds.split();
            threads.add(new Thread(() -> play(random), "player-" + i));
        }
        threads.forEach(Thread::start);
        watch(threads, start);

        if (!Room.await(() -> engineThreads() == 0, System.nanoTime() + Lifetime.PATIENCE_NANOS)) {
            total.fault(Count.BROKEN, engineThreads() + " threads outlived their engines");
        }
        System.out.println(progress(start));
        report();
    }

    /** Every third engine has a tolerance. The modes take turns, so that even a short soak has one. */
    private static Lifetime newEngine(Mode mode, int turn, SplittableRandom random) {
        return new Lifetime(mode, turn % 3 != 2, random);
    }

    private boolean goesOn() {
        return armed.get() < target && total.isClean();
    }

    private void play(SplittableRandom random) {
        while (goesOn()) {
            Lifetime engine = engines.get(random.nextInt(engines.size()));
            int made = 0;
            for (int i = 0; i < 64; i++) {
                made += engine.play(random);
            }
            armed.addAndGet(made);
            // Few armings mean that most accounts are waiting for callbacks, which need the CPU.
            if (made < 16) {
                engine.nap(random.nextLong(MILLI / 4), total);
            }
        }
    }

    /** Most engines live for a few steps, and some for hundreds. The first, and one in eight after it, is pressed hard. */
    private void keep(int place, Mode mode, SplittableRandom random) {
        for (int generation = 0; ; generation++) {
            Lifetime engine = engines.get(place);
            int steps = 1 << (random.nextInt(16) == 0 ? 8 : random.nextInt(4));
            for (int i = 0; i < steps && goesOn() && engine.tally.isClean(); i++) {
                engine.nap(random.nextLong(40 * MILLI), total);
                engine.step();
            }
            if (generation % 8 == 0) {
                engine.crowd();
                engine.overload();
            }
            engine.close();
            total.addAll(engine.tally, mode.name());
            if (!goesOn()) {
                return;
            }
            engines.set(place, newEngine(mode, place + generation + 1, random));
        }
    }

    /** Forces collections and shows progress until the threads end. If they hang, it shows where. */
    private void watch(List<Thread> threads, long start) {
        long shownAt = start;
        long movedAt = start;
        long seen = 0;
        for (int round = 0; threads.stream().anyMatch(Thread::isAlive); round++) {
            Park.during(100 * MILLI);
            if (round % 20 == 0) {
                System.gc();
                total.add(Count.COLLECTIONS);
            }
            long now = System.nanoTime();
            if (now - shownAt > PROGRESS_NANOS) {
                shownAt = now;
                System.out.println(progress(start));
            }
            if (armed.get() != seen) {
                seen = armed.get();
                movedAt = now;
            } else if (now - movedAt > 8 * Lifetime.PATIENCE_NANOS) {
                Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(true, true))
                        .forEach(System.out::print);
                total.fault(Count.BROKEN, "the soak hung");
                return;
            }
        }
    }

    private String progress(long start) {
        return String.format(
                "%6.1f s %,13d armings %,6d MB resident %4d threads",
                (System.nanoTime() - start) / 1e9, armed.get(), status("VmRSS") / 1024, status("Threads"));
    }

    private void report() {
        System.out.println();
        for (Count count : Count.values()) {
            System.out.printf(SoakCommand.ROW, count.label, total.get(count));
        }
        System.out.printf(SoakCommand.ROW, "peak resident MB", status("VmHWM") / 1024);
        System.out.printf(
                SoakCommand.ROW,
                "peak Java threads",
                ManagementFactory.getThreadMXBean().getPeakThreadCount());
        total.faults().forEach(fault -> System.out.println("FAULT " + fault));
        if (!total.isClean()) {
            System.exit(1);
        }
    }

    private static long engineThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("nanowheel-"))
                .count();
    }

    private static long status(String field) {
        return Proc.number(Path.of("/proc/self/status"), field).orElseThrow();
    }
}
