package io.nanowheel.bench;

import io.nanowheel.bench.latency.LatencyPlan;
import io.nanowheel.bench.pressure.PressurePlan;
import io.nanowheel.bench.throughput.ThroughputPlan;
import io.nanowheel.bench.trial.Case;
import io.nanowheel.bench.trial.Contender;
import io.nanowheel.bench.trial.Units;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * The cases of {@code overview} and {@code all}, written as the options that would run each part alone. To save time, a
 * part may name the contenders that it usually runs: those that a target needs, and those that show something new.
 */
public final class Suites {
    private static final String AS_PLANNED = "";
    private static final String THREAD_SAFE = "nanowheel,nanowheel-tolerant,stpe,forkjoin,netty,kafka,go";
    private static final String TUNED = "polled,agrona-fine,agrona-4us,agrona-1us";

    private final Map<String, Case> cases = new LinkedHashMap<>();

    private Suites() {}

    static List<Case> overview() {
        Suites suite = new Suites();
        suite.latency(
                "--warmup 1200ms --duration 3s",
                "nanowheel,nanowheel-efficient,nanowheel-spin,stpe,stpe-no-slack,netty,park-spin");
        suite.latency("-s sleep --warmup 900ms --duration 1s", AS_PLANNED);
        suite.latency("-s idle --warmup 300ms --duration 1s", "nanowheel");
        return List.copyOf(suite.cases.values());
    }

    public static List<Case> all(boolean quick) {
        Suites suite = new Suites();
        suite.allLatency(quick);
        suite.allThroughput(quick);
        suite.add(parse(new PressurePlan(), quick ? "--duration 1s" : "").cases(), AS_PLANNED);
        return List.copyOf(suite.cases.values());
    }

    private void allLatency(boolean quick) {
        String usual = quick ? " --warmup 900ms --duration 1s" : " --duration 3s";
        String asTargeted = quick ? usual : "";
        latency("-s plain" + asTargeted, AS_PLANNED);
        latency("--rate 10k" + usual, "nanowheel,stpe,netty,park-spin");
        latency("-s sweep" + usual, "nanowheel,stpe,netty");
        latency("-s rooms" + usual, "nanowheel,stpe,stpe-no-slack");
        latency("-s cold" + asTargeted, "nanowheel,nanowheel-warmed,stpe");
        latency("-s sleep,virtual-sleep --warmup 900ms --duration " + (quick ? "1s" : "2s"), AS_PLANNED);
        latency("-s heartbeats" + asTargeted, "nanowheel,netty");
        latency("-s blocked", "nanowheel,stpe,stpe-2,go");
        latency("-s gc" + usual, "nanowheel,stpe");
        latency("-s idle --warmup 300ms --duration 2s", "nanowheel,netty");
    }

    private void allThroughput(boolean quick) {
        String usual = quick ? " --quick" : " --warmup 1s --duration 1500ms";
        throughput("-w fifo -n 1k,1M -t 1" + usual, THREAD_SAFE);
        throughput("-w random -n 1M" + usual, THREAD_SAFE);
        throughput("-w reset -n 1k,1M" + (quick ? usual : " --warmup 1s"), THREAD_SAFE);
        throughput("-w adapters" + usual, AS_PLANNED);
        throughput("-w polled-fifo,polled-reset -n 1k,1M" + usual, TUNED);
        throughput("-w polled-random -n 1k,1M" + usual, TUNED + ",agrona");
        throughput("-w snapshot,crossing,select,ping-pong,fan-in,defer --quick", AS_PLANNED);
        throughput("-w aeron -n 1M --quick", AS_PLANNED);
        throughput("-w storm -t 2", "nanowheel,nanowheel-tolerant,stpe,netty");
        throughput("-w memory -n 1M", "nanowheel,nanowheel-executor,stpe,netty,polled,agrona");
        if (!quick) {
            throughput("-w memory -n 10M", "nanowheel,polled");
        }
    }

    private void latency(String options, String contenders) {
        add(parse(new LatencyPlan(), options).cases(), contenders);
    }

    private void throughput(String options, String contenders) {
        add(parse(new ThroughputPlan(), options).cases(), contenders);
    }

    /** Where two parts hold the same case, the first one counts. */
    private void add(List<Case> part, String contenders) {
        for (Case work : part) {
            if (!contenders.equals(AS_PLANNED)) {
                work.usually(
                        Stream.of(contenders.split(",")).map(Contender::named).toList());
            }
            cases.putIfAbsent(work.id, work);
        }
    }

    private static <T> T parse(T plan, String options) {
        new CommandLine(plan)
                .registerConverter(Duration.class, Units::duration)
                .parseArgs(options.isEmpty() ? new String[0] : options.split(" "));
        return plan;
    }
}
