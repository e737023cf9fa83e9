package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.LogCapture;
import io.nanowheel.testing.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures that no exception handler takes. */
class FailureLogTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Inbox<Object> ran = new Inbox<>();

    @Test
    void withNoHandlerAFailureIsLogged() throws InterruptedException {
        Error failure = new Error("from the callback");
        try (LogCapture log = new LogCapture();
                Timers timers = Timers.create()) {
            timers.afterFunc(ZERO, () -> {
                throw failure;
            });
            assertThat(log.thrown.take()).isSameAs(failure);
        }
    }

    @Test
    void theEngineGoesOnAfterTheExceptionHandlerThrows() throws InterruptedException {
        Timers timers =
                rig.timers(builder -> builder.dispatch(Dispatch.serial()).exceptionHandler(failure -> {
                    throw new IllegalStateException("from the handler");
                }));
        try (LogCapture log = new LogCapture()) {
            timers.afterFunc(ZERO, () -> {
                throw new Error("from the callback");
            });
            timers.afterFunc(ZERO, ran.adding("after"));
            assertThat(ran.take()).isEqualTo("after");
            assertThat(log.thrown.drain()).map(Throwable::getMessage).contains("from the callback", "from the handler");
        }
    }

    @Test
    void aLineNamesTheEngineTheScopeAndTheCallbackAndNoNameCanForgeAnother() throws InterruptedException {
        try (LogCapture log = new LogCapture();
                Timers timers = Timers.builder()
                        .name("gate\r\nway {0}")
                        .stallThreshold(ofHours(1))
                        .build()) {
            timers.newScope("sala-ñ\" \\ \033[2J\u2028\u202e").afterFunc(ZERO, new Failing());
            assertThat(log.lines.take())
                    .isEqualTo("A callback failed in engine \"gate\\r\\nway {0}\": " + Failing.class.getName()
                            + " in scope \"sala-ñ\\\" \\\\ \\u001b[2J\\u2028\\u202e\"");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFloodIsCutShortAndEveryFailureIsLoggedOrCounted(boolean closing) throws InterruptedException {
        try (LogCapture log = new LogCapture();
                Timers timers = Timers.builder()
                        .dispatch(Dispatch.serial())
                        .stallThreshold(ofHours(1))
                        .build()) {
            for (int i = 0; i < 1000; i++) {
                timers.afterFunc(ZERO, new Failing());
            }
            if (closing) {
                timers.afterFunc(ZERO, timers::close);
            }
            int logged = 0;
            int omitted = 0;
            while (logged + omitted < 1000) {
                String[] line = log.lines.take().split("Failures left out of the log of an unnamed engine: ", -1);
                logged += line.length == 1 ? 1 : 0;
                omitted += line.length == 1 ? 0 : Integer.parseInt(line[1]);
            }
            assertThat(logged).isBetween(10, 200).isEqualTo(1000 - omitted);
        }
    }

    @Test
    void aHandlerGetsEveryFailureOfAFlood() throws InterruptedException {
        Timers timers = rig.timers();
        for (int i = 0; i < 100; i++) {
            timers.afterFunc(ZERO, new Failing());
        }
        assertThat(rig.failures.take(100)).extracting(Throwable::getMessage).containsOnly("from the callback");
    }

    private static final class Failing implements Runnable {
        @Override
        public void run() {
            throw new IllegalStateException("from the callback");
        }
    }
}
