package io.nanowheel.loading;

import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.Timers;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that run a probe in a child JVM. Every run is checked for files left behind. */
abstract class Jvm {
    static final String PROBES = "target/probes.jar";
    static final String CORE = jarOf(Timers.class);
    static final String HISTOGRAM = jarOf(Histogram.class);
    static final String JARS = path(PROBES, CORE, HISTOGRAM);
    static final String FIRE = Fire.class.getName();
    static final String SHADED = path(PROBES, "target/first.jar", "target/second.jar");
    static final String SEVERAL = Several.class.getName();
    static final String FIRST = "first.timers.loading.Fire";
    static final String SECOND = "second.timers.loading.Fire";
    static final String GRANTED = "--enable-native-access=ALL-UNNAMED";
    static final String FINGERPRINT = "/io/nanowheel/internal/backend/fingerprint.txt";
    static final String LIBRARY =
            "/io/nanowheel/internal/backend/linux-" + System.getProperty("os.arch") + "/libnanowheel-jni.so";
    static final String ON_NATIVE = "io.nanowheel.Timers fired on native";
    static final String ON_PORTABLE = "io.nanowheel.Timers fired on portable";

    @TempDir
    Path scratch;

    /** A command that the JVM's own is handed to. */
    List<String> wrapper = List.of();

    /** The runtime that children run on. */
    Path home = Path.of(System.getProperty("java.home"));

    /** How a child ended, with both of its streams. */
    record Run(int status, String output) {
        List<String> lines() {
            assertThat(status).as(output).isZero();
            return output.lines().toList();
        }

        /** The first line that names an exception. */
        String failure() {
            assertThat(status).as(output).isOne();
            return output.lines()
                    .filter(line -> line.startsWith("Exception in thread"))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(output));
        }
    }

    /** Runs a probe on the class path, with native access granted. */
    Run probe(Class<?> main, String... options) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(List.of(GRANTED, "-cp", JARS, main.getName()));
        return java(arguments.toArray(String[]::new));
    }

    Run fire(String... options) throws IOException, InterruptedException {
        return probe(Fire.class, options);
    }

    Run java(String... arguments) throws IOException, InterruptedException {
        Path tmp = Files.createTempDirectory(scratch, "tmp");
        Path log = Files.createTempFile(scratch, "output", ".txt");
        List<String> command = new ArrayList<>(wrapper);
        command.add(home.resolve("bin/java").toString());
        command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xcheck:jni", "-Duser.language=en"));
        command.add("-Djava.io.tmpdir=" + tmp);
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
        Process child = builder.start();
        try {
            boolean ended = child.waitFor(90, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertThat(ended).as("still running after: %s", output).isTrue();
            assertThat(tmp).isEmptyDirectory();
            return new Run(child.exitValue(), output);
        } finally {
            child.destroyForcibly();
        }
    }

    /** Copies a resource out of Nanowheel's jar. */
    static Path extract(String resource, Path file) throws IOException {
        try (InputStream packed = Timers.class.getResourceAsStream(resource)) {
            Files.copy(packed, file);
        }
        return file;
    }

    static String path(String... jars) {
        return String.join(File.pathSeparator, jars);
    }

    private static String jarOf(Class<?> type) {
        try {
            Path jar = Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
            assertThat(jar).isRegularFile().hasExtension("jar");
            return jar.toString();
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }
}
