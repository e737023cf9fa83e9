package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Waits;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an engine takes, and does not take, from the application around it. */
class GuestTest {
    private static final Callable<ClassLoader> CONTEXT_LOADER =
            () -> Thread.currentThread().getContextClassLoader();

    @RegisterExtension
    final Rig rig = new Rig();

    private static <T> T callWithLoader(ClassLoader loader, Callable<T> body) throws Exception {
        return Background.call(() -> {
                    Thread.currentThread().setContextClassLoader(loader);
                    return body.call();
                })
                .get();
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void itsThreadsTakeNeitherTheGroupNorThePriorityOfTheFirstUser() throws InterruptedException {
        Timers timers = rig.timers();
        Inbox<Thread> threads = new Inbox<>();
        ThreadGroup plugin = new ThreadGroup("plugin");
        plugin.setMaxPriority(Thread.MIN_PRIORITY);
        Thread first = new Thread(plugin, () -> timers.afterFunc(ofHours(1), () -> {}));
        first.start();
        first.join();
        timers.afterFunc(ZERO, () -> threads.add(Thread.currentThread()));
        assertThat(threads.take().getPriority()).isEqualTo(Thread.NORM_PRIORITY);
        assertThat(plugin.activeCount()).isZero();
    }

    @Test
    void aRunningEngineDoesNotKeepTheContextLoaderOfItsFirstUser() throws Exception {
        Timers timers = rig.timers();
        ClassLoader plugin = new ClassLoader() {};
        WeakReference<ClassLoader> weak = new WeakReference<>(plugin);
        Timer timer = callWithLoader(plugin, () -> timers.afterFunc(ofHours(1), () -> {}));
        plugin = null;
        Waits.untilCollected(weak);
        assertThat(timer.isPending()).isTrue();
    }

    /** Runs in a class loader of its own. */
    public static final class Plugin implements Consumer<ThreadFactory> {
        @Override
        public void accept(ThreadFactory threads) {
            try (Timers timers = Timers.builder().threadFactory(threads).build()) {
                timers.afterFunc(ofHours(1), () -> {});
            }
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void threadsThatFirstRunAfterTheirEngineAndItsLoaderHaveClosedEndQuietly() throws Exception {
        Gate gate = rig.gate();
        List<Thread> made = new ArrayList<>();
        Inbox<Throwable> uncaught = new Inbox<>();
        URL[] path = {
            Timers.class.getProtectionDomain().getCodeSource().getLocation(),
            Plugin.class.getProtectionDomain().getCodeSource().getLocation()
        };
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Object plugin =
                    loader.loadClass(Plugin.class.getName()).getConstructor().newInstance();
            ((Consumer<ThreadFactory>) plugin).accept(body -> {
                Thread thread = new Thread(() -> {
                    gate.run();
                    body.run();
                });
                thread.setUncaughtExceptionHandler((dead, failure) -> uncaught.add(failure));
                made.add(thread);
                return thread;
            });
        }
        gate.open();
        Waits.until(() -> made.stream().noneMatch(Thread::isAlive));
        assertThat(made).hasSize(2);
        assertThat(uncaught.drain()).isEmpty();
    }

    @Test
    void anExecutorsTasksSeeTheContextLoaderOfItsMakerAndNothingElseDoes() throws Exception {
        Timers timers = rig.timers(Dispatch.serial());
        ExecutorService pool = rig.pool(1);
        ClassLoader ofThePool = pool.submit(CONTEXT_LOADER).get();
        ClassLoader maker = new ClassLoader() {};
        ScheduledExecutorService own = callWithLoader(maker, timers::newScheduledExecutor);
        ScheduledExecutorService pooled = callWithLoader(maker, () -> timers.newScheduledExecutor(pool));
        assertThat(own.submit(CONTEXT_LOADER).get()).isSameAs(maker);
        assertThat(pooled.submit(CONTEXT_LOADER).get()).isSameAs(maker);

        Inbox<ClassLoader> seen = new Inbox<>();
        Runnable look = () -> seen.add(Thread.currentThread().getContextClassLoader());
        timers.afterFunc(ZERO, look);
        assertThat(seen.take()).isNotSameAs(maker);
        assertThat(pool.submit(CONTEXT_LOADER).get()).isSameAs(ofThePool);
        var unused = own.scheduleAtFixedRate(look, 0, 1, MILLISECONDS);
        assertThat(seen.take(2)).containsOnly(maker);
    }

    @Test
    void futuresWithEqualDeadlinesCompareInTheOrderScheduledAcrossExecutors() {
        Timers timers = rig.timers(new VirtualClock(0));
        List<ScheduledExecutorService> executors =
                List.of(timers.newScheduledExecutor(), timers.newScheduledExecutor());
        List<Delayed> futures = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            ScheduledExecutorService executor = executors.get(i % 2);
            futures.add(
                    i % 3 == 0
                            ? executor.scheduleAtFixedRate(() -> {}, i / 20, 1, HOURS)
                            : executor.schedule(() -> {}, i / 20, HOURS));
        }
        assertStrictlyAscending(futures);
    }

    @Test
    void futuresAndTheJdksAgreeOnTheirOrderFromBothSides() {
        ScheduledExecutorService ours = rig.timers().newScheduledExecutor();
        ScheduledExecutorService jdks = new ScheduledThreadPoolExecutor(1);
        try {
            List<Delayed> futures = new ArrayList<>();
            for (int hours = 0; hours < 10; hours++) {
                futures.add((hours % 2 == 0 ? jdks : ours).schedule(() -> {}, hours, HOURS));
            }
            futures.add(ours.schedule(() -> {}, Long.MAX_VALUE, NANOSECONDS));
            assertStrictlyAscending(futures);
        } finally {
            jdks.shutdownNow();
        }
    }

    private static void assertStrictlyAscending(List<Delayed> futures) {
        for (int i = 0; i < futures.size(); i++) {
            for (int j = 0; j < futures.size(); j++) {
                assertThat(Integer.signum(futures.get(i).compareTo(futures.get(j))))
                        .as("future %d against future %d", i, j)
                        .isEqualTo(Integer.compare(i, j));
            }
        }
    }
}
