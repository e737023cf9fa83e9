package io.nanowheel.internal.engine;

import io.nanowheel.internal.dispatch.Activity;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.FuncTicker;
import io.nanowheel.internal.timer.Owner;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Describes an engine for a person. It walks the timers with no lock, while they go on firing. */
final class Dump {
    private static final int LISTED = 10;
    private static final int FRAMES = 12;

    private record Upcoming(long due, Entry entry) {}

    private record Backlog(@Nullable String scope, long count, long since) {
        Backlog plus(Backlog other) {
            return new Backlog(scope, count + other.count, Math.min(since, other.since));
        }
    }

    private final StringBuilder text = new StringBuilder();
    private final Map<@Nullable String, Backlog> backlogs = new HashMap<>();

    /** The latest is at the head, to make way for a sooner one. */
    private final PriorityQueue<Upcoming> soonest =
            new PriorityQueue<>(Comparator.comparingLong(Upcoming::due).reversed());

    private final long now;

    private Dump(long now) {
        this.now = now;
    }

    static String of(Settings settings, Owner owner, Activity activity, String counters) {
        Dump dump = new Dump(owner.time.now());
        dump.line("Timers of " + Names.engine(settings) + (owner.isClosed() ? ", which is closed" : ""));
        dump.line("  " + counters);
        dump.threads(activity.threads());
        dump.calls(activity.calls());
        owner.forEach(dump::visit);
        dump.backlogs();
        dump.upcoming();
        return dump.text.toString();
    }

    private void visit(Entry entry) {
        long due = entry.engineDeadline();
        if (due <= now && due != Nanos.NEVER) {
            backlogs.merge(entry.home.name(), new Backlog(entry.home.name(), 1, due), Backlog::plus);
        } else if (due != Nanos.NEVER) {
            soonest.add(new Upcoming(due, entry));
            if (soonest.size() > LISTED) {
                soonest.remove();
            }
        }
    }

    private void threads(List<Thread> threads) {
        heading("Threads", threads.size());
        for (Thread thread : threads) {
            line("  " + Names.quote(thread.getName()) + " " + thread.getState());
        }
    }

    private void calls(List<Activity.Call> calls) {
        heading("Running callbacks", calls.size());
        Comparator<Activity.Call> oldestFirst = Comparator.comparingLong(call -> -call.ageNanos());
        for (Activity.Call call : calls.stream().sorted(oldestFirst).toList()) {
            line("  " + describe(call.entry()) + ", for " + millis(call.ageNanos()) + " on "
                    + Names.quote(call.thread().getName()));
            StackTraceElement[] stack = call.thread().getStackTrace();
            for (int i = 0; i < Math.min(stack.length, FRAMES); i++) {
                line("    at " + Names.escape(stack[i].toString()));
            }
            more("    ", stack.length - FRAMES);
        }
    }

    private void backlogs() {
        heading("Backlogs", backlogs.size());
        backlogs.values().stream()
                .sorted(Comparator.comparingLong(Backlog::since))
                .limit(LISTED)
                .forEach(backlog -> line("  " + Names.scope(backlog.scope) + ": " + backlog.count
                        + " due, the oldest for " + millis(Nanos.since(backlog.since, now))));
        more("  ", backlogs.size() - LISTED);
    }

    private void upcoming() {
        heading("Next due", soonest.size());
        soonest.stream()
                .sorted(Comparator.comparingLong(Upcoming::due))
                .forEach(next -> line("  in " + millis(Nanos.until(now, next.due)) + ": " + describe(next.entry)));
    }

    private static String describe(Entry entry) {
        return (entry instanceof FuncTicker ? "ticker " : "timer ") + Names.callback(entry);
    }

    private static String millis(long nanos) {
        return String.format(Locale.ROOT, "%.3f ms", nanos / 1e6);
    }

    private void heading(String title, int count) {
        line(title + (count == 0 ? ": none" : ":"));
    }

    private void more(String indent, int count) {
        if (count > 0) {
            line(indent + "... " + count + " more");
        }
    }

    private void line(String line) {
        text.append(line).append('\n');
    }
}
