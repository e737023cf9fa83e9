package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.ThreadLog;
import io.nanowheel.testing.Waits;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.RegisterExtension;

/** When an engine's threads start and end, and who makes them. */
class EngineThreadsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final ThreadLog threads = new ThreadLog();

    private static Thread threadOfACallback(Timers timers) throws InterruptedException {
        Inbox<Thread> ran = new Inbox<>();
        timers.afterFunc(ZERO, () -> ran.add(Thread.currentThread()));
        return ran.take();
    }

    @Test
    void byDefaultTheyAreNamedDaemons() throws InterruptedException {
        Thread thread = threadOfACallback(rig.timers());
        assertThat(thread.getName()).startsWith("nanowheel-");
        assertThat(thread.isDaemon()).isTrue();
    }

    @Test
    void theyInheritNoThreadLocalFromTheFirstUser() throws InterruptedException {
        InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
        user.set("first user");
        Inbox<Optional<String>> seen = new Inbox<>();
        rig.timers().afterFunc(ZERO, () -> seen.add(Optional.ofNullable(user.get())));
        user.remove();
        assertThat(seen.take()).isEmpty();
    }

    @Test
    void theyComeFromTheFactoryOnFirstUse() throws InterruptedException {
        Timers timers = rig.timers(builder -> builder.threadFactory(threads));
        timers.newScope().timer(() -> {}).stop();
        assertThat(threads.made).isEmpty();
        assertThat(threadOfACallback(timers)).isIn(threads.made);
    }

    @Test
    void theDriverMayHaveAFactoryOfItsOwn() throws InterruptedException {
        ThreadLog drivers = new ThreadLog();
        Timers timers = rig.timers(builder ->
                builder.dispatch(Dispatch.serial()).threadFactory(threads).driverThreadFactory(drivers));
        Thread driver = threadOfACallback(timers);
        assertThat(drivers.made).containsExactly(driver);
    }

    @Test
    void aVirtualClockNeedsNone() {
        VirtualClock clock = new VirtualClock(0);
        Timers timers = rig.timers(
                builder -> builder.clock(clock).threadFactory(threads).prestart());
        timers.atFunc(Instant.EPOCH.plusSeconds(1), () -> {});
        clock.advance(ofSeconds(1));
        assertThat(timers.stats().fired()).isOne();
        assertThat(threads.made).isEmpty();
    }

    @Test
    void aFactoryThatGivesNoThreadRefusesTheArmingAndALaterOneWorks() throws InterruptedException {
        AtomicBoolean broken = new AtomicBoolean(true);
        Timers timers = rig.timers(builder -> builder.threadFactory(threads)
                .driverThreadFactory(body -> broken.get() ? null : threads.newThread(body)));
        assertThatExceptionOfType(TimerLimitException.class)
                .isThrownBy(() -> timers.afterFunc(ZERO, () -> {}))
                .withMessageContaining("thread");
        assertThat(timers.pending()).isZero();
        broken.set(false);
        assertThat(threadOfACallback(timers)).isIn(threads.made);
        timers.close();
        threads.awaitAllEnded();
    }

    /** One test for all the cases, since each takes seconds. */
    @Test
    void theyRetireOnceNothingIsPendingAndStartAgainUnlessPrestarted() throws InterruptedException {
        ThreadLog kept = new ThreadLog();
        rig.timers(builder -> builder.threadFactory(kept).prestart());
        Timers waiting = rig.timers(builder -> builder.threadFactory(kept));
        waiting.afterFunc(ofHours(1), () -> {});

        Timers fired = rig.timers(builder -> builder.threadFactory(threads));
        List.of(rig.block(fired), rig.block(fired), rig.block(fired)).forEach(Gate::open);
        Timers stopped = rig.timers(builder -> builder.threadFactory(threads).precision(Precision.SPIN));
        Timer far = stopped.afterFunc(ofHours(1), () -> {});
        threadOfACallback(stopped);
        far.stop();
        Timers wall = rig.timers(builder -> builder.threadFactory(threads));
        wall.atFunc(Instant.now().plusMillis(1), () -> {});

        AtomicBoolean broken = new AtomicBoolean();
        Timers roomy = rig.timers(builder -> builder.capacity(100).threadFactory(body -> {
            assertThat(broken).isFalse();
            return threads.newThread(body);
        }));
        threadOfACallback(roomy);

        threads.awaitAllEnded();
        broken.set(true);
        assertThatExceptionOfType(AssertionError.class).isThrownBy(() -> roomy.afterFunc(ZERO, () -> {}));
        assertThat(roomy.pending()).isZero();
        broken.set(false);
        assertThat(kept.made).isNotEmpty().allMatch(Thread::isAlive);
        for (Timers timers : List.of(fired, stopped, wall, roomy)) {
            assertThat(threadOfACallback(timers)).isIn(threads.made);
        }
    }

    /** {@code Thread.stop}, which later JDKs refuse, is the one way to throw an error into the engine's own code. */
    @Test
    @EnabledForJreRange(max = JRE.JAVA_19)
    @SuppressWarnings({"deprecation", "removal"})
    void anErrorInOneOfThemIsReportedAndTheEngineStillGetsPastABlockedCallback() throws InterruptedException {
        ThreadLog victims = new ThreadLog();
        Timers timers = rig.timers(builder -> builder.threadFactory(victims).prestart());
        Inbox<String> fired = new Inbox<>();
        timers.afterFunc(ZERO, fired.adding("before"));
        assertThat(fired.take()).isEqualTo("before");
        for (Thread victim : List.copyOf(victims.made).subList(0, 2)) {
            Waits.until(() -> isAsleep(victim));
            victim.stop();
            timers.afterFunc(ZERO, fired.adding("woken"));
            assertThat(rig.failures.take()).isInstanceOf(ThreadDeath.class);
            assertThat(fired.take()).isEqualTo("woken");
        }
        rig.block(timers);
        timers.afterFunc(ZERO, fired.adding("after"));
        assertThat(fired.take()).isEqualTo("after");
    }

    private static boolean isAsleep(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0
                && stack[0].isNativeMethod()
                && stack[0].getMethodName().matches("(?i).*(park|sleep).*");
    }
}
