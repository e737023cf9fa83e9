package io.nanowheel.testing;

import io.nanowheel.Dispatch;
import io.nanowheel.Precision;
import io.nanowheel.TimerFactory;
import java.time.Duration;

/** The ways to run callbacks in real time. The contract of timers and tickers is the same in all of them. */
public enum Setup {
    DEFAULT,
    EFFICIENT,
    SPIN,
    TOLERANT,
    SERIAL,
    EXECUTOR,
    SCOPE,
    SCOPE_ON_EXECUTOR,
    SCOPE_UNDER_SERIAL,
    SCOPE_UNDER_EXECUTOR;

    /** For {@code @EnumSource}: matches the setups whose callbacks start in order and never overlap. */
    public static final String ONE_AT_A_TIME = "SERIAL|SCOPE.*";

    /** For {@code @EnumSource}: matches the setups that open a scope. */
    public static final String SCOPES = "SCOPE.*";

    public TimerFactory open(Rig rig) {
        return switch (this) {
            case DEFAULT -> rig.timers();
            case EFFICIENT -> rig.timers(builder -> builder.precision(Precision.EFFICIENT));
            case SPIN -> rig.timers(builder -> builder.precision(Precision.SPIN));
            case TOLERANT -> rig.timers(builder -> builder.tolerance(Duration.ofMillis(1)));
            case SERIAL -> rig.timers(Dispatch.serial());
            case EXECUTOR -> rig.timers(Dispatch.on(rig.pool(3)));
            case SCOPE -> rig.timers().newScope();
            case SCOPE_ON_EXECUTOR -> rig.timers().newScope(rig.pool(3));
            case SCOPE_UNDER_SERIAL -> rig.timers(Dispatch.serial()).newScope();
            case SCOPE_UNDER_EXECUTOR -> rig.timers(Dispatch.on(rig.pool(3))).newScope();
        };
    }
}
