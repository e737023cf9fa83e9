package io.nanowheel.aeron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** The deadlines by correlation id, in the order in which they were last scheduled. */
    private final Map<Long, Long> pending = new LinkedHashMap<>();

    private final Random random = new Random(7);
    private final long start = System.currentTimeMillis();

    /** Schedules, replaces and cancels timers that share five deadlines an hour away. */
    private void trade(Node node, int requests) {

        for (int i = 0; i < requests; i++) {
            long correlationId = random.nextLong(400);
            pending.remove(correlationId);
            if (random.nextInt(5) == 0) {
                node.cancel(correlationId);
            } else {
                long deadline = start + HOUR + random.nextInt(5);
                pending.put(correlationId, deadline);
                node.schedule(correlationId, deadline);
            }
        }
        node.awaitRequestsServed(requests);
    }

    @Test
    void aNodeThatRestartsFromASnapshotFiresItsTimersInTheSameOrder(@TempDir Path home) {
        try (Node node = new Node(home, System::currentTimeMillis)) {
            trade(node, 1000);
            node.schedule(-1, start);
            await().atMost(PATIENCE).until(() -> node.fired.contains(-1L));
            node.takeSnapshot();
            assertThat(node.fired).containsExactly(-1L);
            assertThat(node.errors).isEmpty();
        }
        List<Long> expected = pending.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
        try (Node node = new Node(home, () -> System.currentTimeMillis() + 2 * HOUR)) {
            await().atMost(PATIENCE).until(() -> node.fired.size() >= expected.size());
            assertThat(node.fired).hasSizeGreaterThan(200).isEqualTo(expected);
            assertThat(node.requestsServed())
                    .as("requests replayed from the log")
                    .isZero();
            assertThat(node.errors).isEmpty();
        }
    }
}
