package io.nanowheel.aeron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.archive.Archive;
import io.aeron.archive.ArchiveThreadingMode;
import io.aeron.archive.client.AeronArchive;
import io.aeron.cluster.ClusterControl;
import io.aeron.cluster.ClusteredMediaDriver;
import io.aeron.cluster.ConsensusModule;
import io.aeron.cluster.client.AeronCluster;
import io.aeron.cluster.codecs.CloseReason;
import io.aeron.cluster.service.ClientSession;
import io.aeron.cluster.service.Cluster;
import io.aeron.cluster.service.ClusteredService;
import io.aeron.cluster.service.ClusteredServiceContainer;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.Header;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;

/** A cluster of one real node on loopback, with its media driver and archive, and a client of it. */
final class Node implements AutoCloseable {
    private static final String ANY_PORT = "aeron:udp?endpoint=127.0.0.1:0";
    private static final String SMALL_IPC = "aeron:ipc?term-length=64k";
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(60);

    /** In a request, this deadline asks for the timer to be cancelled. */
    private static final long CANCEL = -1;

    final List<Long> fired = new CopyOnWriteArrayList<>();
    final List<Throwable> errors = new CopyOnWriteArrayList<>();
    private final AtomicInteger served = new AtomicInteger();
    private final ClusteredMediaDriver driver;
    private final ClusteredServiceContainer container;
    private final AeronCluster client;

    Node(Path home, LongSupplier epochMillis) {
        String aeron = home.resolve("aeron").toString();
        driver = ClusteredMediaDriver.launch(
                new MediaDriver.Context()
                        .aeronDirectoryName(aeron)
                        .dirDeleteOnStart(true)
                        .threadingMode(ThreadingMode.SHARED)
                        .sharedIdleStrategy(new SleepingMillisIdleStrategy())
                        .publicationTermBufferLength(64 * 1024)
                        .ipcTermBufferLength(64 * 1024)
                        .clientLivenessTimeoutNs(PATIENCE)
                        .publicationUnblockTimeoutNs(2 * PATIENCE),
                new Archive.Context()
                        .aeronDirectoryName(aeron)
                        .archiveDir(home.resolve("archive").toFile())
                        .controlChannelEnabled(false)
                        .localControlChannel(SMALL_IPC)
                        .replicationChannel(ANY_PORT)
                        .archiveClientContext(new AeronArchive.Context().controlResponseChannel(ANY_PORT))
                        .segmentFileLength(1 << 20)
                        .idleStrategySupplier(SleepingMillisIdleStrategy::new)
                        .threadingMode(ArchiveThreadingMode.SHARED),
                new ConsensusModule.Context()
                        .timerServiceSupplier(new NanowheelTimerServiceSupplier())
                        .clusterClock(epochMillis::getAsLong)
                        .aeronDirectoryName(aeron)
                        .clusterDir(home.resolve("cluster").toFile())
                        .clusterMembers("0,127.0.0.1:0,127.0.0.1:0,127.0.0.1:0,127.0.0.1:0,127.0.0.1:0")
                        .ingressChannel(ANY_PORT)
                        .isIpcIngressAllowed(true)
                        .logChannel(SMALL_IPC)
                        .replicationChannel(ANY_PORT)
                        .sessionTimeoutNs(PATIENCE)
                        .idleStrategySupplier(SleepingMillisIdleStrategy::new)
                        .errorHandler(errors::add));
        container = ClusteredServiceContainer.launch(new ClusteredServiceContainer.Context()
                .aeronDirectoryName(aeron)
                .clusterDir(home.resolve("cluster").toFile())
                .clusteredService(new Service())
                .idleStrategySupplier(SleepingMillisIdleStrategy::new)
                .errorHandler(errors::add));
        client = AeronCluster.connect(new AeronCluster.Context()
                .aeronDirectoryName(aeron)
                .ingressChannel(SMALL_IPC)
                .egressChannel(SMALL_IPC)
                .idleStrategy(new SleepingMillisIdleStrategy())
                .messageTimeoutNs(PATIENCE));
    }

    void schedule(long correlationId, long deadline) {
        UnsafeBuffer request = new UnsafeBuffer(new byte[2 * Long.BYTES]);
        request.putLong(0, correlationId);
        request.putLong(Long.BYTES, deadline);
        while (client.offer(request, 0, request.capacity()) < 0) {
            client.context().idleStrategy().idle();
        }
    }

    void cancel(long correlationId) {
        schedule(correlationId, CANCEL);
    }

    void awaitRequestsServed(int count) {
        await().atMost(PATIENCE, TimeUnit.NANOSECONDS)
                .untilAsserted(() -> assertThat(served)
                        .as("served, with the errors %s", errors)
                        .hasValue(count));
    }

    int requestsServed() {
        return served.get();
    }

    void takeSnapshot() {
        ConsensusModule.Context module = driver.consensusModule().context();
        await().atMost(PATIENCE, TimeUnit.NANOSECONDS)
                .until(() -> ClusterControl.ToggleState.SNAPSHOT.toggle(module.controlToggleCounter()));
        await().atMost(PATIENCE, TimeUnit.NANOSECONDS)
                .until(() -> module.snapshotCounter().get() == 1);
    }

    @Override
    public void close() {
        CloseHelper.closeAll(client, driver.consensusModule(), container, driver);
    }

    /** Schedules and cancels as it is asked, and notes what fires. It has no state of its own to snapshot. */
    private final class Service implements ClusteredService {
        private Cluster cluster;

        @Override
        public void onStart(Cluster started, Image snapshot) {
            cluster = started;
        }

        @Override
        public void onSessionMessage(
                ClientSession session, long timestamp, DirectBuffer request, int offset, int length, Header header) {
            long correlationId = request.getLong(offset);
            long deadline = request.getLong(offset + Long.BYTES);
            while (!(deadline == CANCEL
                    ? cluster.cancelTimer(correlationId)
                    : cluster.scheduleTimer(correlationId, deadline))) {
                cluster.idleStrategy().idle();
            }
            served.incrementAndGet();
        }

        @Override
        public void onTimerEvent(long correlationId, long timestamp) {
            fired.add(correlationId);
        }

        @Override
        public void onSessionOpen(ClientSession session, long timestamp) {}

        @Override
        public void onSessionClose(ClientSession session, long timestamp, CloseReason reason) {}

        @Override
        public void onTakeSnapshot(ExclusivePublication publication) {}

        @Override
        public void onRoleChange(Cluster.Role role) {}

        @Override
        public void onTerminate(Cluster terminated) {}
    }
}
