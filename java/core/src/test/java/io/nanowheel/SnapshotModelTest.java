package io.nanowheel;

import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.internal.backend.Backends;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays one seeded script twice. One run uses {@code poll} and is never interrupted. The other meets back-pressure in
 * {@code tryPoll}, and fails over at random points to either back end, where both are loaded.
 */
class SnapshotModelTest {
    static LongStream seeds() {
        return LongStream.range(0, 25);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRunThatFailsOverNeverDiffersFromOneThatDoesNot(long seed) throws IOException {
        assertThat(new Run(seed, true).play()).isEqualTo(new Run(seed, false).play());
    }

    /** A timer's token is its number in {@link #ids}. */
    private static final class Run {
        private final List<Long> seen = new ArrayList<>();
        private final List<Long> ids = new ArrayList<>();
        private final Set<Long> everIssued = new HashSet<>();
        private final Random script;
        private final Random faults;
        private final boolean troubled;
        private long now;
        private PolledTimers wheel;

        Run(long seed, boolean troubled) {
            this.troubled = troubled;
            script = new Random(seed);
            faults = new Random(~seed);
            now = script.nextLong() / 2;
            wheel = PolledTimers.create(now);
        }

        List<Long> play() throws IOException {
            for (int step = 0; step < 600; step++) {
                step();
                seen.add(wheel.size());
                if (troubled && faults.nextInt(15) == 0) {
                    failOver();
                }
            }
            List<Long> listed = new ArrayList<>();
            wheel.forEachInOrder((id, token, deadline) -> listed.addAll(List.of(token, deadline)));
            int from = seen.size();
            now = Long.MAX_VALUE - 1;
            fire(Integer.MAX_VALUE);
            assertThat(seen.subList(from, seen.size())).isEqualTo(listed);
            wheel.close();
            return seen;
        }

        private void step() {
            long id = ids.isEmpty() ? 0 : ids.get(script.nextInt(ids.size()));
            long divisor = script.nextLong(2, 22);
            switch (script.nextInt(20)) {
                case 0 -> LongStream.range(0, script.nextInt(300)).forEach(i -> schedule());
                case 1 -> seen.add(wheel.cancelIf(token -> token % divisor == 0));
                case 2 -> wheel.forEachInOrder(this::note);
                case 3, 4, 5 -> seen.add(wheel.cancel(id) ? 1L : 0L);
                case 6, 7, 8 -> seen.add(wheel.reschedule(id, deadline()) ? 1L : 0L);
                case 9, 10 -> seen.addAll(List.of(wheel.token(id, -1), wheel.deadline(id)));
                case 11, 12 -> {
                    now += script.nextLong(1L << script.nextInt(40));
                    fire(script.nextInt(100));
                }
                default -> schedule();
            }
        }

        /** Deadlines are rounded, so that there are many ties. */
        private long deadline() {
            return (now + script.nextLong(1L << script.nextInt(45))) & -(1L << (script.nextInt(4) * 12));
        }

        private void schedule() {
            long id = wheel.schedule(deadline(), ids.size());
            assertThat(everIssued.add(id)).as("the id is new").isTrue();
            ids.add(id);
        }

        private void note(long id, long token, long deadline) {
            if (id != ids.get((int) token)) {
                throw new AssertionError("timer " + token + " has changed its id to " + id);
            }
            seen.add(token);
            seen.add(deadline);
        }

        private void fire(int limit) {
            int left = troubled ? limit : limit - wheel.poll(now, this::note, limit);
            while (troubled && left > 0 && wheel.delayNanos(now) == 0) {
                left -= wheel.tryPoll(now, this::noteOrDecline, left);
            }
        }

        private boolean noteOrDecline(long id, long token, long deadline) {
            boolean accepted = faults.nextInt(4) > 0;
            if (accepted) {
                note(id, token, deadline);
            }
            return accepted;
        }

        private void failOver() throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            wheel.snapshot(out);
            wheel.close();
            Backends next = faults.nextBoolean() ? Backends.PORTABLE : Backends.get();
            wheel = PolledTimers.builder().restore(new ByteArrayInputStream(out.toByteArray()), next);
        }
    }
}
