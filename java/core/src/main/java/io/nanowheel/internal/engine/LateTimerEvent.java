package io.nanowheel.internal.engine;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.SettingControl;
import jdk.jfr.SettingDefinition;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** An event cannot begin in the past, so the lateness is a field, and has a setting in place of the usual threshold. */
@Name("io.nanowheel.LateTimer")
@Label("Late Timer")
@Description("A callback is starting later than its deadline")
@Category("Nanowheel")
@StackTrace(false)
final class LateTimerEvent extends Event {
    @Label("Engine")
    @Nullable
    String engine;

    @Label("Scope")
    @Nullable
    String scope;

    @Label("Callback")
    @Nullable
    Class<?> callback;

    @Label("Lateness")
    @Timespan
    long lateness;

    @Label("Cause")
    @Description("The larger of the two parts of the lateness")
    @Nullable
    String cause;

    @Label("Late Wake-up")
    @Description("How long after the deadline the thread that keeps time got to run")
    @Timespan
    long lateWakeUp;

    @Label("Callbacks Ahead")
    @Description("How long the timer then waited for a thread, its scope or its executor")
    @Timespan
    long callbacksAhead;

    @Label("Omitted")
    @Description("Late timers since the engine's last such event that got none of their own")
    long omitted;

    /** {@link FlightEvents} has applied the setting before it made the event. */
    @SettingDefinition
    @Name("over")
    @Label("Over")
    @Description("The least lateness to record, beyond the engine's tolerance")
    boolean over(Over setting) {
        return true;
    }

    /** A time such as {@code 5 ms}. Of several recordings the least wins, and a value that is no time is ignored. */
    public static final class Over extends SettingControl {
        private static final String DEFAULT = "1 ms";
        private static final Pattern TIME = Pattern.compile(" *(\\d{1,18}) *(ns|us|ms|s) *");
        private static final Map<String, TimeUnit> UNITS = Map.of(
                "ns", TimeUnit.NANOSECONDS,
                "us", TimeUnit.MICROSECONDS,
                "ms", TimeUnit.MILLISECONDS,
                "s", TimeUnit.SECONDS);

        static volatile long nanos = parse(DEFAULT);

        private String value = DEFAULT;

        @Override
        public String combine(Set<String> values) {
            return values.stream()
                    .filter(each -> parse(each) >= 0)
                    .min(Comparator.comparingLong(Over::parse))
                    .orElse(DEFAULT);
        }

        @Override
        public void setValue(String text) {
            value = parse(text) >= 0 ? text : DEFAULT;
            nanos = parse(value);
        }

        @Override
        public String getValue() {
            return value;
        }

        private static long parse(String text) {
            Matcher time = TIME.matcher(text);
            TimeUnit unit = time.matches() ? UNITS.get(time.group(2)) : null;
            return unit == null ? -1 : unit.toNanos(Long.parseLong(time.group(1)));
        }
    }
}
