package io.nanowheel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    /** Two snapshots in version 1 of the format, which the C tests read too. The file must never change. */
    private static final Path VERSION_1 = Path.of("../../native/test/snapshots-v1.bin");

    private static final int FIRST_SIZE = 140;
    private static final long LAST_GENERATION = (1 << 29) - 1;

    private record Timer(long id, long token, long deadline) {}

    private static long id(long generation, int slot) {
        return generation << 34 | slot;
    }

    private static byte[] sample() throws IOException {
        return Arrays.copyOf(Files.readAllBytes(VERSION_1), FIRST_SIZE);
    }

    private static PolledTimers restore(byte[] bytes) throws IOException {
        return PolledTimers.restore(new ByteArrayInputStream(bytes));
    }

    private static byte[] snapshot(PolledTimers wheel) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        wheel.snapshot(out);
        return out.toByteArray();
    }

    private static List<Timer> list(PolledTimers wheel) {
        List<Timer> timers = new ArrayList<>();
        wheel.forEachInOrder((id, token, deadline) -> timers.add(new Timer(id, token, deadline)));
        return timers;
    }

    /** Replaces one word and puts the checksums right, as a forger would. */
    private static byte[] forge(byte[] bytes, int offset, int value) {
        ByteBuffer buffer =
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(offset, value);
        for (int[] range : new int[][] {{0, 24}, {28, bytes.length - 4}}) {
            CRC32 checksum = new CRC32();
            checksum.update(bytes, range[0], range[1] - range[0]);
            buffer.putInt(range[1], (int) checksum.getValue());
        }
        return bytes;
    }

    @Test
    void versionOneIsReadFromInsideALongerStream() throws IOException {
        try (InputStream in = Files.newInputStream(VERSION_1);
                PolledTimers first = PolledTimers.restore(in);
                PolledTimers keptInC = PolledTimers.restore(in)) {
            assertThat(list(first))
                    .containsExactly(
                            new Timer(id(2, 5), Long.MIN_VALUE, -5),
                            new Timer(id(1, 3), 11, 5_000_000_000L),
                            new Timer(id(3, 0), 12, 5_000_000_000L),
                            new Timer(id(LAST_GENERATION, 6), 13, Long.MAX_VALUE));
            assertThat(list(keptInC))
                    .containsExactly(new Timer(id(2, 1), 21, 50), new Timer(id(1, 0), 22, Long.MAX_VALUE));
            assertThat(in.read()).isEqualTo(-1);
        }
    }

    @Test
    void versionOneIsWrittenByteForByte() throws IOException {
        try (PolledTimers wheel = restore(sample())) {
            assertThat(snapshot(wheel)).isEqualTo(sample());
        }
    }

    @Test
    void aSlotAtItsLastGenerationIsNeverUsedAgain() throws IOException {
        try (PolledTimers wheel = restore(sample())) {
            wheel.clear();
            assertThat(LongStream.range(0, 1000).map(token -> wheel.schedule(1, token)))
                    .allMatch(id -> id > 0 && id.intValue() != 4 && id.intValue() != 6)
                    .doesNotContain(id(7, 1), id(1, 1), id(3, 0));
        }
    }

    @Test
    void idsStayStaleWhenTheirMemoryHadGoneBackToTheSystem() throws IOException {
        try (PolledTimers wheel = PolledTimers.create(0)) {
            long[] ids = LongStream.range(0, 270_000)
                    .map(token -> wheel.schedule(token << 20, token))
                    .toArray();
            wheel.cancelIf(token -> token != 269_999);
            try (PolledTimers restored = restore(snapshot(wheel))) {
                LongStream.of(ids).forEach(id -> restored.schedule(1, 0));
                assertThat(LongStream.of(ids).filter(restored::cancel)).containsExactly(ids[269_999]);
            }
        }
    }

    @Test
    void everyPrefixIsCutShortAndEveryFlippedBitIsDamage() throws IOException {
        byte[] sample = sample();
        for (int length = 0; length < FIRST_SIZE; length++) {
            byte[] prefix = Arrays.copyOf(sample, length);
            assertThatIOException().isThrownBy(() -> restore(prefix)).withMessageContaining("cut short");
        }
        for (int bit = 0; bit < FIRST_SIZE * 8; bit++) {
            byte[] flipped = sample.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            assertThatIOException().isThrownBy(() -> restore(flipped)).withMessageContaining("damaged");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "4, 2, later version",
        "4, -1, later version",
        "4, 0, version is 0",
        "16, -1, counts",
        "16, 268435457, counts",
        "16, 268435456, cut short",
        "20, 8, counts",
        "20, -1, counts",
        "28, 536870912, generation",
        "28, -1, generation",
        "56, 7, slot is out of range",
        "56, 2, never issued",
        "56, 3, another's",
        "56, 536870917, flags",
        "56, -2147483643, flags"
    })
    void aForgeryWithRightChecksumsIsRefusedForItsReason(int offset, int value, String reason) throws IOException {
        byte[] forged = forge(sample(), offset, value);
        assertThatIOException().isThrownBy(() -> restore(forged)).withMessageContaining(reason);
    }

    @Test
    void aRandomForgeryIsRefusedOrGivesTimersThatWork() throws IOException {
        Random random = new Random(11);
        byte[] sample = sample();
        int accepted = 0;
        for (int round = 0; round < 3000; round++) {
            byte[] forged = sample.clone();
            for (int changes = random.nextInt(3); changes >= 0; changes--) {
                forge(forged, random.nextInt(FIRST_SIZE / 4) * 4, random.nextInt() >> random.nextInt(32));
            }
            try (PolledTimers wheel = restore(forged)) {
                wheel.schedule(0, 0);
                List<Timer> listed = list(wheel);
                List<Timer> fired = new ArrayList<>();
                wheel.poll(Long.MAX_VALUE, (id, token, deadline) -> fired.add(new Timer(id, token, deadline)), 9);
                assertThat(fired)
                        .isEqualTo(listed.stream()
                                .filter(timer -> timer.deadline < Long.MAX_VALUE)
                                .toList());
                accepted++;
            } catch (IOException refused) {
                assertThat(refused).hasMessageStartingWith("the timer snapshot is");
            }
        }
        assertThat(accepted).isBetween(300, 2700);
    }

    @Test
    void theBuildersLimitHoldsForTheSnapshotAndAfterIt() throws IOException {
        assertThatExceptionOfType(TimerLimitException.class)
                .isThrownBy(() -> PolledTimers.builder().maxPending(3).restore(new ByteArrayInputStream(sample())))
                .withMessageContaining("maxPending");
        try (PolledTimers full =
                PolledTimers.builder().capacity(5000).maxPending(4).restore(new ByteArrayInputStream(sample()))) {
            assertThatExceptionOfType(TimerLimitException.class).isThrownBy(() -> full.schedule(1, 1));
            assertThat(full.token(id(1, 3))).isEqualTo(11);
        }
    }

    @Test
    void aStreamCannotCloseTheTimersThatItIsWritingAndItsFailureLosesNothing() throws IOException {
        try (PolledTimers wheel = restore(sample())) {
            OutputStream meddler = new OutputStream() {
                @Override
                public void write(int ignored) throws IOException {
                    assertThatIllegalStateException().isThrownBy(wheel::close);
                    throw new IOException("disk full");
                }
            };
            assertThatIOException().isThrownBy(() -> wheel.snapshot(meddler)).withMessage("disk full");
            assertThat(snapshot(wheel)).isEqualTo(sample());
        }
    }
}
