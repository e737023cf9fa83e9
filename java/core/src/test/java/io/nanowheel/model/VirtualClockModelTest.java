package io.nanowheel.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.model.Player.Step;
import io.nanowheel.model.Player.Verb;
import io.nanowheel.testing.Times;
import io.nanowheel.testing.Times.Offset;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;

/** Random sequences on timers, tickers and scopes, from outside and from inside callbacks. */
class VirtualClockModelTest {
    record Round(List<Step> before, Offset advanceTo, List<Step> inCallbacks) {}

    @Provide
    Arbitrary<Long> starts() {
        return Times.starts();
    }

    @Provide
    Arbitrary<List<Round>> rounds() {
        Arbitrary<Verb> verbs = Arbitraries.frequency(
                Tuple.of(120, Verb.ARM),
                Tuple.of(25, Verb.STOP),
                Tuple.of(15, Verb.STALL),
                Tuple.of(5, Verb.THROW),
                Tuple.of(1, Verb.CLOSE_SCOPE));
        return roundsOf(verbs, Times.offsets());
    }

    /** A clock with a rate is exact only for times that a double holds, so these stay within days of the start. */
    @Provide
    Arbitrary<List<Round>> roundsInRooms() {
        Arbitrary<Verb> verbs = Arbitraries.frequency(
                Tuple.of(70, Verb.ARM),
                Tuple.of(50, Verb.ARM_AFTER),
                Tuple.of(30, Verb.EXECUTE),
                Tuple.of(20, Verb.STOP),
                Tuple.of(20, Verb.SET_RATE),
                Tuple.of(20, Verb.RESUME),
                Tuple.of(12, Verb.PAUSE),
                Tuple.of(12, Verb.STALL),
                Tuple.of(5, Verb.THROW),
                Tuple.of(1, Verb.CLOSE_SCOPE));
        return roundsOf(verbs, Times.offsets().filter(offset -> offset.shift() <= 36));
    }

    @Provide
    Arbitrary<Long> startsOfRooms() {
        return Arbitraries.of(0L, -1000L, (1L << 42) - 3, -(1L << 62), 1L << 62);
    }

    private static Arbitrary<List<Round>> roundsOf(Arbitrary<Verb> verbs, Arbitrary<Offset> offsets) {
        Arbitrary<List<Step>> steps = Combinators.combine(
                        verbs,
                        Arbitraries.of(IntStream.range(0, Player.TIMERS).boxed().toList()),
                        offsets,
                        Arbitraries.of(1L, 8L, 1L << 17, 16_666_667L, 1L << 27))
                .as(Step::new)
                .list()
                .ofMaxSize(12);
        return Combinators.combine(steps, offsets, steps).as(Round::new).list().ofMaxSize(20);
    }

    @Property(tries = 500, seed = "2")
    void theEngineDoesWhatThePlainModelDoes(@ForAll("starts") long start, @ForAll("rounds") List<Round> rounds) {
        assertAsModelled(start, Duration.ZERO, rounds);
    }

    @Property(tries = 200, seed = "3")
    void soItDoesWithTasksPausesAndRatesAndAToleranceChangesNothing(
            @ForAll("startsOfRooms") long start,
            @ForAll boolean tolerant,
            @ForAll("roundsInRooms") List<Round> rounds) {
        assertAsModelled(start, Duration.ofMillis(tolerant ? 5 : 0), rounds);
    }

    private static void assertAsModelled(long start, Duration tolerance, List<Round> rounds) {
        try (RealPlayer real = new RealPlayer(start, tolerance)) {
            assertThat(traceOf(real, rounds)).isEqualTo(traceOf(new ModelPlayer(start), rounds));
        }
    }

    private static List<String> traceOf(Player player, List<Round> rounds) {
        for (Round round : rounds) {
            round.before.forEach(player::play);
            player.advance(round.advanceTo, round.inCallbacks);
        }
        return player.trace;
    }
}
