package io.nanowheel;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(0);
    private final Timers timers = rig.timers(clock);
    private final Channel<String> left = new Channel<>(4);
    private final Channel<String> right = new Channel<>(4);
    private final Inbox<Object> ran = new Inbox<>();
    private final Select select = new Select();

    @Test
    void eachRunTakesFromExactlyOneCaseAndTheDefaultOnlyWhenNoneIsReady() throws InterruptedException {
        select.onReceive(left, ran::add)
                .onDefault(ran.adding("default"))
                .onReceive(right, ran::add)
                .onTimer(timers.after(Duration.ZERO), ran::add);
        left.send("a");
        right.send("b");
        for (int i = 0; i < 3; i++) {
            select.run();
        }
        assertThat(ran.drain()).containsExactlyInAnyOrder("a", "b", 0L);
        select.run();
        assertThat(ran.drain()).containsExactly("default");
    }

    @Test
    void aClosedCaseIsReadyOnEveryRunOnceTheChannelIsClosedAndTakesNoValue() throws InterruptedException {
        select.onClosed(left, ran.adding("closed")).onDefault(ran.adding("default"));
        left.send("a");
        select.run();
        left.close();
        select.run();
        select.run();
        assertThat(ran.drain()).containsExactly("default", "closed", "closed");
        assertThat(left.receive()).isEqualTo("a");
    }

    @Test
    void aCloseReachesEverySelectThatWatchesAndNoSenderMeetsThem() throws Exception {
        Channel<String> done = new Channel<>(0);
        List<Background<Void>> watchers = IntStream.range(0, 3)
                .mapToObj(i -> new Select().onReceive(left, ran::add).onClosed(done, ran.adding("closed")))
                .map(each -> Background.run(each::run).blocked())
                .toList();
        assertThat(done.trySend("a")).isFalse();
        left.send("b");
        done.close();
        for (Background<Void> watcher : watchers) {
            watcher.get();
        }
        assertThat(ran.drain()).containsExactlyInAnyOrder("b", "closed", "closed");
    }

    @Test
    void aClosedCaseNeedsAnAction() {
        assertThatNullPointerException()
                .isThrownBy(() -> select.onClosed(left, null))
                .withMessage("action");
    }

    /** The bounds are twelve standard deviations wide. Starting at a random case and going round would give 1:1:4. */
    @Test
    void readyCasesAreChosenEquallyOftenWhateverLiesBetweenThem() throws InterruptedException {
        int[] chosen = new int[3];
        for (int i = 0; i < 3; i++) {
            select.onReceive(new Channel<>(1), ran::add);
        }
        ChannelTimer timer = timers.newTimer(Duration.ZERO);
        select.onReceive(left, value -> chosen[0]++)
                .onReceive(right, value -> chosen[1]++)
                .onTimer(timer.channel(), due -> chosen[2]++);
        for (int i = 0; i < 30_000; i++) {
            left.trySend("a");
            right.trySend("b");
            timer.resetAt(0);
            select.run();
        }
        assertThat(Arrays.stream(chosen)).allSatisfy(count -> assertThat(count).isBetween(9_000, 11_000));
    }

    @Test
    void aBlockedSelectIsReleasedByAValueOrByItsEarliestTimer() throws Exception {
        select.onTimer(timers.after(ofHours(1)), ran::add)
                .onReceive(left, ran::add)
                .onTimer(timers.after(ofNanos(5)), ran::add);
        Background<Void> loop = Background.run(() -> {
            select.run();
            select.run();
        });
        clock.awaitWaiters(1);
        left.send("a");
        clock.awaitWaiters(1);
        clock.advanceTo(5);
        loop.get();
        assertThat(ran.drain()).containsExactly("a", 5L);
    }

    @ParameterizedTest
    @CsvSource({"1, item item item", "6, timeout item timeout item timeout item"})
    void aFiveSecondTimerResetEachRoundFiresOnlyBehindASlowerProducer(int gap, String expected) throws Exception {
        ChannelTimer idle = timers.newTimer(ofSeconds(5));
        select.onReceive(left, ran::add).onTimer(idle.channel(), due -> ran.add("timeout"));
        Background.run(() -> {
            while (true) {
                idle.reset(ofSeconds(5));
                select.run();
            }
        });
        for (int second = 1; second <= 3 * gap; second++) {
            clock.awaitWaiters(1);
            clock.advance(ofSeconds(1));
            if (second % gap == 0) {
                left.send("item");
            }
        }
        clock.awaitWaiters(1);
        assertThat(ran.drain()).containsExactly((Object[]) expected.split(" "));
    }

    @Test
    void aClosedChannelGivesItsValuesThenSaysSoOnceAndThenIsIgnored() throws Exception {
        select.onReceive(left, ran::add, ran.adding("left closed"))
                .onReceive(right, ran::add, ran.adding("right closed"));
        left.send("a");
        left.close();
        select.run();
        select.run();
        Background<Void> last = Background.run(select::run).blocked();
        right.close();
        last.get();
        assertThat(ran.drain()).containsExactly("a", "left closed", "right closed");
        assertThatIllegalStateException().isThrownBy(select::run).withMessageContaining("for ever");
    }

    @Test
    void aClosedChannelWithNoActionForItIsAnErrorAndNotABusyLoop() {
        left.close();
        assertThatIllegalStateException()
                .isThrownBy(select.onReceive(left, ran::add)::run)
                .withMessageContaining("closed");
    }

    @Test
    void anInterruptTakesNoValue() throws Exception {
        select.onReceive(left, ran::add);
        Background<Void> quitter = Background.run(select::run).blocked();
        Background<String> next = Background.call(left::receive).blocked();
        quitter.thread.interrupt();
        left.send("a");
        assertThat(quitter.failure()).isInstanceOf(InterruptedException.class);
        assertThat(next.get()).isEqualTo("a");

        left.send("b");
        Thread.currentThread().interrupt();
        assertThatThrownBy(select::run).isInstanceOf(InterruptedException.class);
        select.run();
        assertThat(ran.drain()).containsExactly("b");
    }

    @Test
    void whatAnActionThrowsComesOutAndTheSelectCanRunAgain() throws InterruptedException {
        select.onReceive(left, value -> ran.add(Integer.valueOf(value)));
        left.send("not a number");
        left.send("7");
        assertThatThrownBy(select::run).isInstanceOf(NumberFormatException.class);
        select.run();
        assertThat(ran.drain()).containsExactly(7);
    }

    @Test
    void timersOfTwoEnginesOnOneClockMixAndClosingEitherReleasesTheSelect() throws Exception {
        Timers other = rig.timers(clock);
        select.onTimer(timers.after(ofHours(1)), ran::add).onTimer(other.after(ofNanos(5)), ran::add);
        Background<Void> loop = Background.run(() -> {
            select.run();
            select.run();
        });
        clock.awaitWaiters(1);
        clock.advanceTo(5);
        assertThat(ran.take()).isEqualTo(5L);
        clock.awaitWaiters(1);
        other.close();
        assertThat(loop.failure()).isInstanceOf(IllegalStateException.class).hasMessageContaining("closed");
    }

    @Test
    void mistakesInBuildingAreRefusedAndAddNothing() throws InterruptedException {
        assertThatIllegalStateException().isThrownBy(select::run).withMessageContaining("no case");
        select.onTimer(timers.after(ofHours(1)), ran::add).onDefault(ran.adding("first"));
        assertThatIllegalStateException().isThrownBy(() -> select.onDefault(ran.adding("second")));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> select.onTimer(rig.timers().after(Duration.ZERO), ran::add))
                .withMessageContaining("same clock");
        assertThatNullPointerException().isThrownBy(() -> select.onReceive(left, null));
        assertThatNullPointerException().isThrownBy(() -> select.onReceive(null, ran::add));
        assertThatNullPointerException().isThrownBy(() -> select.onReceive(left, ran::add, null));
        select.run();
        assertThat(ran.drain()).containsExactly("first");
    }

    @Test
    void aRunningSelectCannotBeRunOrChanged() throws Exception {
        Background<Void> running =
                Background.run(select.onReceive(left, ran::add)::run).blocked();
        assertThatIllegalStateException().isThrownBy(select::run).withMessageContaining("running");
        assertThatIllegalStateException().isThrownBy(() -> select.onReceive(right, ran::add));
        assertThatIllegalStateException().isThrownBy(() -> select.onTimer(timers.after(ofHours(1)), ran::add));
        assertThatIllegalStateException().isThrownBy(() -> select.onDefault(ran.adding("default")));
        left.send("a");
        running.get();
        assertThat(ran.drain()).containsExactly("a");
    }

    @Test
    void selectsThatShareChannelsAndATickerLoseNoValue() throws Exception {
        int values = 6_000;
        List<Channel<Integer>> channels = List.of(new Channel<>(1), new Channel<>(2));
        TimerChannel noise = rig.timers().tick(ofNanos(200_000));
        Background.run(() -> {
            for (int i = 0; i < values; i++) {
                channels.get(i % 2).send(i);
            }
            channels.forEach(Channel::close);
        });
        Background.runOnEach(3, () -> {
            int[] open = {channels.size()};
            Select own = new Select().onTimer(noise, due -> {});
            channels.forEach(channel -> own.onReceive(channel, ran::add, () -> open[0]--));
            while (open[0] > 0) {
                own.run();
            }
        });
        assertThat(ran.drain().stream().sorted().toList())
                .isEqualTo(IntStream.range(0, values).boxed().toList());
    }

    @Test
    void aSendCaseAsksForItsValueOnEachRunAndIsLeftOutWhileThereIsNone() throws InterruptedException {
        Queue<String> pending = new ArrayDeque<>(List.of("a", "b"));
        Channel<String> out = new Channel<>(1);
        select.onSend(out, pending::peek, () -> ran.add(pending.remove())).onDefault(ran.adding("default"));
        for (String expected : List.of("a", "b")) {
            select.run();
            select.run();
            assertThat(out.tryReceive()).isEqualTo(expected);
        }
        select.run();
        assertThat(ran.drain()).containsExactly("a", "default", "b", "default", "default");
    }

    @Test
    void aBlockedSendCaseCanBeCancelledAndThenSendsNothing() throws Exception {
        Channel<String> out = new Channel<>(0);
        select.onSend(out, () -> "a", ran.adding("sent")).onReceive(left, ran::add, ran.adding("cancelled"));
        Background<Void> producer = Background.run(select::run).blocked();
        left.close();
        assertThat(out.tryReceive()).isNull();
        producer.get();
        assertThat(ran.drain()).containsExactly("cancelled");
    }

    @Test
    void aSendCaseFailsOnAChannelThatIsClosedBeforeOrDuringTheWait() {
        Channel<String> out = new Channel<>(0);
        select.onSend(out, () -> "a", ran.adding("sent"));
        Background<Void> producer = Background.run(select::run).blocked();
        out.close();
        assertThat(producer.failure()).isInstanceOf(IllegalStateException.class).hasMessageContaining("closed");
        assertThatIllegalStateException().isThrownBy(select::run).withMessageContaining("closed");
        assertThat(ran.drain()).isEmpty();
    }

    @Test
    void aSelectThatSendsAndReceivesOnOneChannelDoesNotMeetItself() throws Exception {
        Channel<String> both = new Channel<>(0);
        select.onSend(both, () -> "a", ran.adding("sent")).onReceive(both, ran::add);
        Background<Void> running = Background.run(select::run).blocked();
        assertThat(both.trySend("b")).isTrue();
        assertThat(both.tryReceive()).isNull();
        running.get();
        assertThat(ran.drain()).containsExactly("b");
    }

    @Test
    void selectsThatOfferBothWaysPairEverySendWithOneReceive() throws Exception {
        List<Channel<Integer>> channels = List.of(new Channel<>(0), new Channel<>(0));
        Channel<String> done = new Channel<>(0);
        AtomicInteger next = new AtomicInteger();
        Inbox<Integer> sent = new Inbox<>();
        Background.runOnEach(4, () -> {
            int[] offered = {0};
            SelectLoop<Void> loop = new SelectLoop<>();
            loop.onReceive(done, never -> {}, () -> loop.exit(null));
            for (Channel<Integer> channel : channels) {
                loop.onReceive(channel, ran::add).onSend(channel, () -> offered[0], () -> {
                    sent.add(offered[0]);
                    offered[0] = next.incrementAndGet();
                    if (offered[0] > 3_000) {
                        done.close();
                    }
                });
            }
            loop.run();
        });
        assertThat(ran.drain().stream().sorted().toList())
                .hasSizeGreaterThan(3_000)
                .isEqualTo(sent.drain().stream().sorted().toList());
    }

    @Test
    void aTimeoutStartsAfreshOnEachRun() throws Exception {
        select.onReceive(left, ran::add).onTimeout(timers, ofNanos(5), () -> ran.add(clock.nanoTime()));
        clock.advanceTo(100);
        Background<Void> loop = Background.run(() -> {
            for (int i = 0; i < 3; i++) {
                select.run();
            }
        });
        for (int now = 101; now <= 114; now++) {
            clock.awaitWaiters(1);
            clock.advanceTo(now);
            if (now == 104) {
                left.send("a");
            }
        }
        loop.get();
        assertThat(ran.drain()).containsExactly("a", 109L, 114L);
    }

    @Test
    void aTimeoutOfZeroYieldsToAReadyCaseAndDoesNotBlock() throws InterruptedException {
        select.onTimeout(timers, ofHours(1), ran.adding("long"))
                .onTimeout(timers, Duration.ZERO, ran.adding("zero"))
                .onReceive(left, ran::add);
        left.send("a");
        select.run();
        select.run();
        assertThat(ran.drain()).containsExactly("a", "zero");
    }

    @Test
    void aTimerThatIsDueAsTheTimeRunsOutIsChosen() throws Exception {
        select.onTimer(timers.after(ofSeconds(1)), due -> ran.add("timer"))
                .onTimeout(timers, ofSeconds(1), ran.adding("timeout"));
        Background<Void> running = Background.run(select::run);
        clock.awaitWaiters(1);
        clock.advance(ofSeconds(1));
        running.get();
        assertThat(ran.drain()).containsExactly("timer");
    }

    @Test
    void besideATimeoutEachReadyCaseStillGetsItsShare() throws InterruptedException {
        select.onReceive(left, ran::add)
                .onTimeout(timers, ofHours(1), ran.adding("timeout"))
                .onReceive(right, ran::add);
        for (int i = 0; i < 2000; i++) {
            left.trySend("left");
            right.trySend("right");
            select.run();
        }
        assertThat(ran.drain())
                .doesNotContain("timeout")
                .filteredOn("left"::equals)
                .hasSizeBetween(800, 1200);
    }

    @Test
    void onceATimeoutsEngineIsClosedEveryRunThrowsAndTakesNoValue() throws InterruptedException {
        select.onReceive(left, ran::add).onTimeout(timers, ofHours(1), ran.adding("timeout"));
        left.send("a");
        timers.close();
        for (int i = 0; i < 20; i++) {
            assertThatIllegalStateException().isThrownBy(select::run).withMessageContaining("closed");
        }
        assertThat(left.tryReceive()).isEqualTo("a");
    }

    @Test
    void aTimeoutKeepsToTheSelectsClockAndEndsWithItsEngine() throws InterruptedException {
        select.onTimeout(timers, Duration.ofSeconds(Long.MAX_VALUE), ran.adding("timeout"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> select.onTimeout(rig.timers(), Duration.ZERO, ran.adding("real")));
        Background<Void> running = Background.run(select::run);
        clock.awaitWaiters(1);
        clock.advanceTo(Long.MAX_VALUE);
        timers.close();
        assertThat(running.failure()).isInstanceOf(IllegalStateException.class).hasMessageContaining("closed");
    }

    @Test
    void aValueHandedOverJustBeforeTheEngineClosesIsNotLost() throws Exception {
        select.onReceive(left, ran::add).onTimer(timers.after(ofHours(1)), ran::add);
        Background<Void> running = Background.run(select::run);
        clock.awaitWaiters(1);
        left.send("a");
        timers.close();
        running.get();
        assertThat(ran.drain()).containsExactly("a");
    }
}
