package io.nanowheel.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RateLimitTest {
    private final RateLimit limit = new RateLimit(2, 10);

    @Test
    void aBurstIsAdmittedThenOneInEachIntervalAndABurstAgainAfterARest() {
        assertThat(LongStream.of(-50, -50, -50, -41, -40, -40, 99, 99, 99).map(limit::admit))
                .containsExactly(0L, 0L, -1L, -1L, 2L, -1L, 1L, 0L, -1L);
    }

    @Test
    void itIsQuietAnIntervalAfterTheLastOmissionUntilThatIsAccountedFor() {
        LongStream.of(0, 0, 1, 2).forEach(limit::admit);
        assertThat(limit.quietAt()).isEqualTo(12);
        assertThat(limit.takeOmitted()).isEqualTo(2);
        assertThat(limit.quietAt()).isEqualTo(Long.MAX_VALUE);
    }
}
