package io.nanowheel.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every time here is simulated, and in microseconds. */
class CourtesyTest {
    private final List<String> done = new ArrayList<>();
    private long clock;

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "an engine that is on time is left alone,  500,     500,     3000, ''",
        "a yield that lets it run is enough,       2000,    0,       3000, yield",
        "a thread with no crowd never sleeps,      2000,    2000,    1,    yield",
        "in a crowd it sleeps for the time waited, 2000,    2000,    3000, yield sleep 2000",
        "no sleep is longer than 10 ms,            5000000, 5000000, 3000, yield sleep 10000"
    })
    void givesWay(String name, long waited, long waitedAfterYield, long yieldTakes, String expected) {
        new Courtesy(time -> 1000 * (done.isEmpty() ? waited : waitedAfterYield)) {
            @Override
            long now() {
                return 1000 * clock;
            }

            @Override
            void yieldProcessor() {
                done.add("yield");
                clock += yieldTakes;
            }

            @Override
            void sleep(long nanos) {
                done.add("sleep " + nanos / 1000);
            }
        }.giveWay();

        assertThat(String.join(" ", done)).as(name).isEqualTo(expected);
    }
}
