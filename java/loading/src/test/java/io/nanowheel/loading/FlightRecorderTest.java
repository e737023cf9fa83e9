package io.nanowheel.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("native")
class FlightRecorderTest extends Jvm {
    private static final String DUMPED = "Timers of engine \"late\"";

    @Test
    void aRuntimeWithoutItStillReportsAStall() throws Exception {
        assertThat(probe(Late.class, "--limit-modules=java.base").lines()).containsExactly(DUMPED);
    }

    @Test
    void whileItIsOffOneOfItsClassesIsLoadedBeforeAnyThreadStartsAndNoEvent() throws Exception {
        List<String> lines = probe(Late.class, "-verbose:class").lines();
        assertThat(lines).filteredOn(line -> line.contains("jdk.jfr")).hasSize(1);
        assertThat(String.join("\n", lines))
                .containsSubsequence("jdk.jfr.FlightRecorder ", "internal.dispatch.Runner ", DUMPED)
                .doesNotContain("LateTimerEvent", "StallEvent");
    }

    @Test
    void itGetsBothEventsFromTheModulePath() throws Exception {
        Path file = scratch.resolve("timers.jfr");
        Run run = java(
                "-XX:StartFlightRecording:settings=none,+io.nanowheel.LateTimer#enabled=true,"
                        + "+io.nanowheel.Stall#enabled=true,filename=" + file,
                "--enable-native-access=io.nanowheel",
                "-p",
                path(PROBES, CORE),
                "-m",
                "io.nanowheel.loading/" + Late.class.getName());
        assertThat(run.lines()).contains(DUMPED);
        assertThat(RecordingFile.readAllEvents(file))
                .extracting(event -> event.getEventType().getName())
                .contains("io.nanowheel.Stall", "io.nanowheel.LateTimer");
    }

    @Test
    void itCanBeStartedWhileAnEngineRuns() throws Exception {
        assertThat(probe(Attach.class).lines()).contains("running");
    }
}
