package io.nanowheel.recipes;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import io.reactivex.rxjava3.core.Observable;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.DelayKt;
import kotlinx.coroutines.ExecutorsKt;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.Job;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Only a library that really uses the engine can follow its virtual clock. */
class SchedulersTest {
    private final VirtualClock clock = new VirtualClock(0);

    @AutoClose
    private final Timers timers = Timers.builder().clock(clock).build();

    @Test
    void reactorTicksOnTheEngineAndDisposingLeavesTheEngineRunning() {
        var scheduler = Schedulers.fromExecutorService(timers.newScheduledExecutor());
        Flux<Long> ticks = Flux.interval(Duration.ofMillis(10), scheduler);

        List<Long> seen = new ArrayList<>();
        ticks.subscribe(seen::add);
        clock.advance(35, MILLISECONDS);
        assertThat(seen).containsExactly(0L, 1L, 2L);
        scheduler.dispose();
        timers.afterFunc(1, SECONDS, () -> seen.add(-1L));
        clock.advance(1, SECONDS);
        assertThat(seen).containsExactly(0L, 1L, 2L, -1L);
    }

    @Test
    void rxJavaTimesOutOnTheEngine() {
        Observable<String> replies = Observable.never();

        var scheduler = io.reactivex.rxjava3.schedulers.Schedulers.from(timers.newScheduledExecutor());
        Observable<String> limited = replies.timeout(250, MILLISECONDS, scheduler);

        var observer = limited.test();
        clock.advance(249, MILLISECONDS);
        observer.assertNoErrors();
        assertThat(timers.pending()).isOne();
        clock.advance(1, MILLISECONDS);
        observer.assertError(TimeoutException.class);
    }

    /** {@code ExecutorsKt.from} is what Java calls Kotlin's {@code asCoroutineDispatcher}. */
    @Test
    void aCoroutineIsDelayedOnTheEngine() {
        Job job = BuildersKt.launch(
                GlobalScope.INSTANCE,
                ExecutorsKt.from(timers.newScheduledExecutor()),
                CoroutineStart.DEFAULT,
                (scope, continuation) -> DelayKt.delay(60_000, continuation));
        clock.advance(59, SECONDS);
        assertThat(job.isCompleted()).isFalse();
        clock.advance(1, SECONDS);
        assertThat(job.isCompleted()).isTrue();
        assertThat(job.isCancelled()).isFalse();
    }

    @Test
    void aJavaTimeClockFollowsTheVirtualOne() {
        clock.setInstant(Instant.parse("2030-01-01T22:00:00Z"));
        Clock paris = clock.withZone(ZoneId.of("Europe/Paris"));
        clock.advance(Duration.ofHours(1));
        LocalDate today = LocalDate.now(paris); // 2 January

        assertThat(today).isEqualTo("2030-01-02");
    }
}
