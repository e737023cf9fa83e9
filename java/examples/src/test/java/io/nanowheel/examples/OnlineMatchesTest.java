package io.nanowheel.examples;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.nanowheel.TimerScope;
import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OnlineMatchesTest {
    private final VirtualClock clock = new VirtualClock(0);

    @AutoClose
    private final Timers timers = Timers.builder().clock(clock).build();

    private final TimerScope scope = timers.newScope();
    private final Room room = new Room(scope, Integer.MAX_VALUE);
    private final List<String> answers = new ArrayList<>();

    private String ask(String command) {
        assertThat(room.offer(command, answers::add)).isTrue();
        clock.advance(ZERO);
        return answers.remove(0);
    }

    @Test
    void aPauseHoldsTheFramesAndTheRespawnButNotTheInput() {
        var unused = room.play(0);
        clock.advance(ofMillis(110));
        assertThat(ask("pause")).isEqualTo("frame 7, next prize in 400 ms");
        clock.advance(ofHours(1));
        assertThat(ask("move")).isEqualTo("moved");
        assertThat(ask("resume")).isEqualTo("frame 7, next prize in 400 ms");
        clock.advance(ofMillis(100));
        assertThat(ask("status")).isEqualTo("frame 13, next prize in 300 ms");
    }

    @Test
    void aRoomThatClosesAppliesWhatItHadAcceptedAndRefusesTheRest() throws InterruptedException {
        assertThat(room.offer("move", answers::add)).isTrue();
        scope.close();
        assertThat(room.offer("move", answers::add)).isFalse();
        clock.advance(ZERO);
        assertThat(answers).containsExactly("moved");
        assertThat(room.closeAndCountMoves()).isOne();
    }

    @Test
    void overLoopbackThePauseHoldsAndEveryMoveIsAppliedOrRefused() throws Exception {
        OnlineMatches.Report report = OnlineMatches.play();
        assertThat(report.atResume()).startsWith("frame ").isEqualTo(report.atPause());
        long players = (long) OnlineMatches.ROOMS * OnlineMatches.PLAYERS_IN_A_ROOM;
        assertThat(report.moves().refused()).isGreaterThanOrEqualTo(players);
        assertThat(report.applied())
                .isGreaterThanOrEqualTo(players * Player.BURST)
                .isEqualTo(report.moves().accepted())
                .isEqualTo(report.moves().sent() - report.moves().refused());
    }

    @Test
    void badInputIsExplainedAndAnOverlongLineEndsOnlyItsOwnConnection() throws IOException {
        try (Timers real = Timers.create();
                RoomServer server = new RoomServer(OnlineMatches.openRooms(real));
                Player lost = new Player(server.address(), "nowhere");
                Player player = new Player(server.address(), "room-1")) {
            assertThat(lost.ask("move")).contains("name of a room");
            assertThat(player.ask("fly")).contains("move, pause, resume or status");
            assertThatIOException().isThrownBy(() -> lost.ask("x".repeat(200)));
            assertThat(player.ask("move")).isEqualTo("moved");
        }
    }
}
