package io.nanowheel.jna;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class LoopPacerTest {
    @Test
    void aLoopIsNeverToldEarlyThatItsDeadlineHasComeAndUseAfterCloseIsAnException() {
        LoopPacer pacer = LoopPacer.create(0);
        long deadline = Nanowheel.nanoTime() + 2_000_000;
        for (long wake = pacer.beforeSleep(deadline); wake != 0; wake = pacer.beforeSleep(deadline)) {
            LockSupport.parkNanos(wake - Nanowheel.nanoTime());
            pacer.afterSleep();
        }
        assertThat(Nanowheel.nanoTime()).isGreaterThanOrEqualTo(deadline);
        pacer.close();
        assertThatIllegalStateException().isThrownBy(pacer::afterSleep).withMessageContaining("closed");
    }
}
