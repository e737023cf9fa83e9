package io.nanowheel.bench.report;

import static io.nanowheel.bench.trial.Contender.FORKJOIN;
import static io.nanowheel.bench.trial.Contender.GO;
import static io.nanowheel.bench.trial.Contender.NANOWHEEL;
import static io.nanowheel.bench.trial.Contender.NANOWHEEL_EXECUTOR;
import static io.nanowheel.bench.trial.Contender.NANOWHEEL_NETTY;
import static io.nanowheel.bench.trial.Contender.NANOWHEEL_TOLERANT;
import static io.nanowheel.bench.trial.Contender.NANOWHEEL_WARMED;
import static io.nanowheel.bench.trial.Contender.NETTY;
import static io.nanowheel.bench.trial.Contender.PARK_NANOS;
import static io.nanowheel.bench.trial.Contender.PARK_SPIN;
import static io.nanowheel.bench.trial.Contender.POLLED;
import static io.nanowheel.bench.trial.Contender.STPE;
import static io.nanowheel.bench.trial.Contender.TOLERANT_EXECUTOR;
import static io.nanowheel.bench.trial.Contender.TOLERANT_NETTY;
import static io.nanowheel.bench.trial.Metric.COLLECTIONS;
import static io.nanowheel.bench.trial.Metric.CPU_NS;
import static io.nanowheel.bench.trial.Metric.CPU_PERCENT;
import static io.nanowheel.bench.trial.Metric.EARLY;
import static io.nanowheel.bench.trial.Metric.FIRST_US;
import static io.nanowheel.bench.trial.Metric.GARBAGE_BYTES;
import static io.nanowheel.bench.trial.Metric.HELD_BYTES;
import static io.nanowheel.bench.trial.Metric.MAX_US;
import static io.nanowheel.bench.trial.Metric.OUT_OF_ORDER;
import static io.nanowheel.bench.trial.Metric.P50_US;
import static io.nanowheel.bench.trial.Metric.P90_US;
import static io.nanowheel.bench.trial.Metric.P99_US;
import static io.nanowheel.bench.trial.Metric.WAKEUPS;
import static io.nanowheel.bench.trial.Metric.WALL_NS;

import io.nanowheel.bench.latency.LatencyPlan;
import io.nanowheel.bench.report.Verdict.Outcome;
import io.nanowheel.bench.trial.Comparison;
import io.nanowheel.bench.trial.Contender;
import io.nanowheel.bench.trial.Metric;
import io.nanowheel.bench.trial.Result;
import io.nanowheel.bench.trial.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What Nanowheel aims for. Ratios are to the best of the peers that ran. */
public final class Targets {
    private static final Predicate<Contender> PEER = contender -> contender.role == Contender.Role.PEER;
    private static final Predicate<Contender> JVM_PEER = PEER.and(contender -> contender != GO);
    private static final String STORM = "storm-1M-2-threads";
    private static final String LATENESS = "lateness-1k";
    private static final String HEARTBEATS = "lateness-1k-heartbeats-1M-30s-200k";

    /** No object is smaller than 16 bytes, so less than one byte an operation is the harness's own. */
    private static final double NO_GARBAGE = 1;

    /** Two objects of ours would not fit in this. */
    private static final double ONE_OBJECT = 56;

    private final List<Comparison> run;
    private final List<Verdict> verdicts = new ArrayList<>();

    private Targets(List<Comparison> run) {
        this.run = run;
    }

    /** Judges every target. One whose case was not run, with the target's own settings, is not measured. */
    public static List<Verdict> judge(List<Comparison> run) {
        Targets targets = new Targets(run);
        targets.lateness();
        targets.waiting();
        targets.churn();
        targets.adapters();
        targets.polled();
        targets.memory();
        targets.pressure();
        return targets.verdicts;
    }

    private void lateness() {
        punctual(LATENESS, 300, 100, 4, 1.5);
        punctual("lateness-10k", 200, 100, 3, 1.5);
        punctual("rooms", 100, 50, 3, 1.8);
        add(ours("cold-tick-5s", P50_US).over(STPE).timesBetter(30));
        add(warmed(P50_US).over(LATENESS, NANOWHEEL, P50_US).atMost(3));
        add(warmed(FIRST_US).over(LATENESS, STPE, P50_US).below(1));
        for (String id : List.of(LATENESS, "lateness-10k")) {
            add(ours(id, P50_US).over(PARK_SPIN).atMost(3));
            add(ours(id, P90_US).over(PARK_SPIN).atMost(3));
            add(ours(id, CPU_PERCENT).over(PARK_SPIN).below(1));
        }
        for (int rate : LatencyPlan.SWEPT_RATES) {
            add(ours("lateness-" + Units.text(rate), P99_US).over(STPE).atMost(1));
        }
        add(ours(HEARTBEATS, P99_US).over(NETTY).timesBetter(50));
        add(ours(HEARTBEATS, CPU_PERCENT).over(NETTY).atMost(2 / 3.0));
        add(ours(HEARTBEATS, COLLECTIONS).atMost(0));
    }

    /** So many times less late than the JDK's plain executor at each percentile, on at most a multiple of its CPU. */
    private void punctual(String id, double p50, double p90, double p99, double cpu) {
        add(ours(id, P50_US).over(STPE).timesBetter(p50));
        add(ours(id, P90_US).over(STPE).timesBetter(p90));
        add(ours(id, P99_US).over(STPE).timesBetter(p99));
        add(ours(id, CPU_PERCENT).over(STPE).atMost(cpu));
        add(ours(id, EARLY).atMost(0));
    }

    private void waiting() {
        add(ours("blocked-2s", MAX_US).atMost(10_000));
        add(ours("sleep-50us-paced", P50_US).over(PARK_NANOS).timesBetter(20));
        add(ours("sleep-1ms-paced", P50_US).over(PARK_NANOS).timesBetter(20));
        add(ours("idle-empty", WAKEUPS).atMost(0));
        add(ours("idle-far", WAKEUPS).atMost(0));
    }

    private void churn() {
        faster(NANOWHEEL, "fifo-1k", PEER, 1.2, 2);
        faster(NANOWHEEL, "fifo-1M", PEER, 1.2, 2);
        faster(NANOWHEEL, "reset-1k", JVM_PEER, 1.8, 2.5);
        faster(NANOWHEEL, "reset-1M", JVM_PEER, 1.5, 2);
        faster(NANOWHEEL, "random-1M", PEER, 1, 1.8);
        faster(NANOWHEEL_TOLERANT, "fifo-1k", PEER, 2.5, 4);
        faster(NANOWHEEL_TOLERANT, "fifo-1M", PEER, 2.5, 4);
        faster(NANOWHEEL_TOLERANT, "reset-1k", JVM_PEER, 8, 10);
        faster(NANOWHEEL_TOLERANT, "reset-1M", JVM_PEER, 4, 6);
        faster(NANOWHEEL_TOLERANT, "random-1M", PEER, 1.2, 2);
        for (String id : List.of("reset-1k", "reset-1M")) {
            add(ours(id, WALL_NS).over(GO).timesBetter(1.2));
            add(tolerant(id, WALL_NS).over(GO).timesBetter(4));
        }
        add(ours(STORM, OUT_OF_ORDER).atMost(0));
        add(ours(STORM, CPU_NS).over(NETTY).atMost(3));
        add(tolerant(STORM, CPU_NS).over(NETTY).atMost(1.5));
        add(tolerant(LATENESS, EARLY).atMost(0));
    }

    private void faster(Contender ours, String id, Predicate<Contender> rivals, double wall, double cpu) {
        add(new Check(run, id, ours, WALL_NS).over(rivals).timesBetter(wall));
        add(new Check(run, id, ours, CPU_NS).over(rivals).timesBetter(cpu));
    }

    private void adapters() {
        add(adapter(NANOWHEEL_EXECUTOR, 2).over(FORKJOIN).timesBetter(1));
        add(adapter(NANOWHEEL_NETTY, 2).over(NETTY).timesBetter(1));
        add(adapter(TOLERANT_EXECUTOR, 2).over(FORKJOIN).timesBetter(2));
        add(adapter(TOLERANT_NETTY, 2).over(NETTY).timesBetter(2));
        for (int threads : List.of(8, 32, 200)) {
            add(adapter(NANOWHEEL_EXECUTOR, threads).over(STPE).timesBetter(1));
            add(adapter(NANOWHEEL_NETTY, threads).over(STPE).timesBetter(1));
        }
    }

    private void polled() {
        add(polled("fifo-1M", WALL_NS).over(PEER).timesBetter(1.5));
        add(polled("reset-1M", WALL_NS).over(PEER).timesBetter(1.2));
        add(polled("random-1M", WALL_NS).over(PEER).timesBetter(1.2));
        for (Metric step : List.of(Metric.SNAPSHOT_NS, Metric.RESTORE_NS)) {
            add(polled("snapshot-1M", step)
                    .over("polled-snapshot-1M", POLLED, Metric.ARM_AND_FIRE_NS)
                    .below(3));
        }
        for (String id : List.of("fifo-1k", "reset-1k", "random-1k")) {
            add(polled(id, WALL_NS).over(PEER).timesBetter(1));
        }
    }

    private void memory() {
        for (String id : List.of("reset-1k", "reset-1M", "rooms", LATENESS, STORM, "sleep-50us-paced")) {
            add(ours(id, GARBAGE_BYTES).below(NO_GARBAGE));
        }
        for (String id : List.of("fifo-1M", "random-1M", "reset-1M")) {
            add(polled(id, GARBAGE_BYTES).below(NO_GARBAGE));
        }
        add(ours("fifo-1k", GARBAGE_BYTES).atMost(ONE_OBJECT + NO_GARBAGE));
        for (String id : List.of("memory-1M", "memory-10M")) {
            add(ours(id, HELD_BYTES).atMost(96));
            add(polled(id, HELD_BYTES).atMost(56));
        }
    }

    private void pressure() {
        for (PressureTable.Reading reading : PressureTable.readings(run)) {
            if (reading.figure().isJudged()) {
                add(verdict(reading));
            }
        }
    }

    private static Verdict verdict(PressureTable.Reading reading) {
        double limit = reading.figure().limit(reading.jdk());
        boolean failed = reading.comparison()
                .of(NANOWHEEL)
                .filter(result -> result.status() == Result.Status.FAILED)
                .isPresent();
        Outcome unmet = reading.isComparable() || failed ? Outcome.MISSED : Outcome.NOT_MEASURED;
        return new Verdict(
                reading.comparison().id() + ": " + reading.figure().words,
                "",
                "<= " + Figures.text(limit),
                reading.ours(),
                reading.ours() <= limit ? Outcome.MET : unmet);
    }

    private Check warmed(Metric metric) {
        return new Check(run, "cold-first-100", NANOWHEEL_WARMED, metric);
    }

    private Check tolerant(String caseId, Metric metric) {
        return new Check(run, caseId, NANOWHEEL_TOLERANT, metric);
    }

    private Check adapter(Contender adapter, int threads) {
        return new Check(run, "adapters-1k-" + threads + "-threads", adapter, WALL_NS);
    }

    private Check ours(String caseId, Metric metric) {
        return new Check(run, caseId, NANOWHEEL, metric);
    }

    private Check polled(String caseId, Metric metric) {
        return new Check(run, "polled-" + caseId, POLLED, metric);
    }

    private void add(Verdict verdict) {
        verdicts.add(verdict);
    }
}
