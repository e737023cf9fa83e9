package io.nanowheel.internal.timer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An arming that takes its cell, and then finds that a close has begun and has yet to come to that cell. */
class ArmingTest {
    private final BareEngine engine = new BareEngine();
    private final List<Long> ticks = new ArrayList<>();

    private FuncTicker tickerThatMeetsAClose(Runnable beforeTheClose) {
        Home closing = new Home(engine.owner, engine.pages, true, true) {
            @Override
            public boolean isRefusing() {
                beforeTheClose.run();
                owner.closed = true;
                return true;
            }
        };
        return new FuncTicker(closing, 0, (due, missed) -> ticks.add(due));
    }

    private void fireFirst() {
        Turn turn = new Turn(null);
        assertThat(engine.index.first(0, turn)).isTrue();
        turn.fire();
    }

    @Test
    void aTickerThatHasNotTickedIsRefused() {
        FuncTicker ticker = tickerThatMeetsAClose(() -> {});

        assertThatIllegalStateException().isThrownBy(() -> ticker.resetAt(0, 10, NANOSECONDS));
        assertThat(engine.owner.pending()).isZero();
    }

    @Test
    void aTickerThatHasTickedWasAcceptedAndIsLeftToTheClose() {
        FuncTicker ticker = tickerThatMeetsAClose(this::fireFirst);

        ticker.resetAt(0, 10, NANOSECONDS);

        assertThat(ticks).containsExactly(0L);
        assertThat(ticker.isPending()).isTrue();
        engine.owner.close();
        assertThat(engine.owner.pending()).isZero();
    }
}
