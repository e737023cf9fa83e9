package io.nanowheel.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.MissedTicks;
import io.nanowheel.TickHandler;
import io.nanowheel.Timer;
import io.nanowheel.TimerScope;
import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each test makes a real timer misbehave behind its account's back. */
class AccountsTest {
    private static final long PERIOD = 1 << 20;

    private final VirtualClock clock = new VirtualClock(0);
    private final Timers timers = Timers.builder().clock(clock).build();
    private final Tally tally = new Tally();
    private final Venue venue = new Venue(tally, timers::nanoTime, true, true);

    private Timer timer;
    private Runnable task;
    private TickHandler handler;

    private final Account account = new TimerAccount(
            venue,
            given -> {
                task = given;
                timer = timers.timer(given);
                return timer;
            },
            timers::afterFunc);
    private final Account ticker = new TickerAccount(
            venue,
            given -> {
                handler = given;
                return timers.ticker(MissedTicks.skip(), given);
            },
            PERIOD - 1);

    @AfterEach
    void close() {
        timers.close();
    }

    private static Arming at(long deadline) {
        return new Arming(deadline, false, Antic.NONE);
    }

    private List<Count> faults() {
        assertThat(tally.isClean()).isEqualTo(tally.faults().isEmpty());
        return Arrays.stream(Count.values())
                .filter(count -> count.isFault() && tally.get(count) > 0)
                .toList();
    }

    @Test
    void everyArmingOfASoundTimerEndsInExactlyOneWay() {
        account.arm(at(11));
        account.arm(at(21));
        clock.advanceTo(21);
        account.arm(at(31));
        account.stop();
        account.arm(at(41));
        account.settle();

        assertThat(faults()).isEmpty();
        assertThat(tally.get(Count.ARMED)).isEqualTo(4);
        assertThat(List.of(Count.FIRED, Count.STOPPED, Count.REPLACED, Count.DROPPED))
                .allMatch(count -> tally.get(count) == 1);
    }

    @Test
    void anArmingThatVanishesBeforeAResetIsLost() {
        account.arm(at(11));
        timer.stop();
        account.arm(at(21));
        account.settle();

        assertThat(faults()).containsExactly(Count.LOST);
    }

    @Test
    void anAuditFindsDueTimersThatNeverCame() {
        TimerScope scope = timers.newScope();
        Room room = new Room(scope, tally, true, true, 100);
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 100; i++) {
            room.play(random);
        }
        scope.close();
        clock.advanceTo(PERIOD);

        room.audit(0);

        assertThat(faults()).containsExactly(Count.LOST);
    }

    @Test
    void aKeptArmingIsLeftToFire() {
        account.arm(new Arming(11, true, Antic.NONE));
        account.stop();

        assertThat(account.arm(at(21))).isFalse();
        assertThat(account.owedSince()).isEqualTo(11);
        assertThat(timer.isPending()).isTrue();
    }

    @Test
    void aSecondFiringIsDoubled() {
        account.arm(at(11));
        clock.advanceTo(11);
        task.run();

        assertThat(faults()).containsExactly(Count.DOUBLED);
    }

    @Test
    void aFiringAfterAStopIsDoubled() {
        account.arm(at(11));
        account.stop();
        task.run();

        assertThat(faults()).containsExactly(Count.DOUBLED);
    }

    @Test
    void aStopThatSucceedsAfterTheFiringIsDoubled() {
        account.arm(at(11));
        clock.advanceTo(11);
        timer.resetAt(21);
        account.stop();

        assertThat(faults()).containsExactly(Count.DOUBLED);
    }

    @Test
    void aFiringOneNanosecondEarlyIsCaught() {
        account.arm(at(11));
        timer.resetAt(10);
        clock.advanceTo(11);

        assertThat(faults()).containsExactly(Count.EARLY);
    }

    @Test
    void ticksThatAreReportedAsMissedAreNoFault() {
        ticker.arm(at(PERIOD));
        clock.stall(Duration.ofNanos(3 * PERIOD));
        clock.advanceTo(4 * PERIOD);

        assertThat(faults()).isEmpty();
        assertThat(tally.get(Count.TICKS)).isEqualTo(2);
    }

    @Test
    void aTickSkippedInSilenceIsLost() {
        ticker.arm(at(PERIOD));
        clock.stall(Duration.ofNanos(2 * PERIOD));
        handler.onTick(2 * PERIOD, 0);

        assertThat(faults()).containsExactly(Count.LOST);
    }

    @Test
    void aRepeatedTickIsDoubled() {
        ticker.arm(at(PERIOD));
        clock.advanceTo(PERIOD);
        handler.onTick(PERIOD, 0);

        assertThat(faults()).containsExactly(Count.DOUBLED);
    }

    @Test
    void anEarlyTickIsCaught() {
        ticker.arm(at(PERIOD));
        handler.onTick(PERIOD, 0);

        assertThat(faults()).containsExactly(Count.EARLY);
    }

    @Test
    void aTimerThatStartsAfterALaterTickIsOutOfOrder() {
        account.arm(at(11));
        ticker.arm(at(PERIOD));
        timer.resetAt(PERIOD + 1);
        clock.advanceTo(PERIOD + 1);

        assertThat(faults()).containsExactly(Count.OVERTAKEN);
    }

    @Test
    void anArmingThatWasOverdueMayFollowALaterOne() {
        ticker.arm(at(PERIOD));
        clock.advanceTo(PERIOD);
        account.arm(at(11));
        clock.advanceTo(PERIOD + 1);

        assertThat(tally.get(Count.FIRED)).isOne();
        assertThat(faults()).isEmpty();
    }

    @Test
    void aLaggingTickerThatGetsNoTurnIsStarved() {
        Overload overload = new Overload(tally, true);
        overload.addBlocking(timers.newScope());

        overload.audit(0, false);

        assertThat(faults()).containsExactly(Count.STARVED);
    }

    @Test
    void inASingleOrderTheTickerFurthestBehindMustStillGetItsTurns() {
        Overload overload = new Overload(tally, true);
        overload.addBlocking(timers.newScope());

        overload.audit(0, true);

        assertThat(faults()).containsExactly(Count.STARVED);
    }

    @Test
    void anAcceptedTaskIsLostUntilItHasRun() {
        Mailbox mailbox = new Mailbox(timers.newScope(), venue);
        mailbox.post(true);
        mailbox.post(false);

        mailbox.audit(0);
        clock.advanceTo(1);
        mailbox.audit(0);

        assertThat(faults()).containsExactly(Count.LOST);
        assertThat(tally.get(Count.LOST)).isOne();
        assertThat(tally.get(Count.TASKS)).isEqualTo(2);
    }

    @Test
    void aCallbackAfterAnAwaitedCloseIsCaught() {
        account.arm(at(11));
        venue.end();
        clock.advanceTo(11);

        assertThat(faults()).containsExactly(Count.BROKEN);
    }

    @Test
    void callbacksThatMustTakeTurnsAndOverlapAreCaught() {
        venue.callback(() -> venue.callback(() -> {}));

        assertThat(faults()).containsExactly(Count.BROKEN);
    }
}
