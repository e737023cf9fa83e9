package io.nanowheel.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("native")
class UnpackingTest extends Jvm {
    private static final String REMEDY = "Set -Dnanowheel.tmpdir to a writable directory";

    @Test
    void theJarLoadsSilently() throws Exception {
        assertThat(fire().lines()).containsExactly(ON_NATIVE);
    }

    @Test
    void anInterruptedThreadLoadsItAndStaysInterrupted() throws Exception {
        assertThat(probe(Interrupted.class).lines()).containsExactly(ON_NATIVE, "interrupted: true");
    }

    @Test
    void tmpdirMovesTheUnpackingAndIsLeftEmpty() throws Exception {
        Path directory = Files.createDirectory(scratch.resolve("with a space"));

        Run run = fire("-Dnanowheel.tmpdir=" + directory, "-Xlog:library");

        assertThat(run.lines()).contains(ON_NATIVE);
        assertThat(run.output()).contains("Loaded library " + directory.toRealPath() + "/libnanowheel-jni-");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void everyCallerSeesTheCauseOfAFailureAndALaterOneCanSucceed() throws Exception {
        Path missing = scratch.resolve("missing");

        List<String> lines = probe(Retry.class, "-Dnanowheel.tmpdir=" + missing).lines();

        assertThat(lines).hasSize(5).endsWith(ON_NATIVE);
        assertThat(lines.subList(0, 4))
                .allSatisfy(line -> assertThat(line).contains("into " + missing, "NoSuchFileException", REMEDY));
    }

    @Test
    void aNoexecDirectoryIsNamedAsSuch() throws Exception {
        Path directory = mount("noexec");

        assertThat(fire("-Dnanowheel.tmpdir=" + directory).failure())
                .contains("UnsatisfiedLinkError", directory + " is mounted noexec", REMEDY);
    }

    @Test
    void aFullDirectoryIsNamedAsSuch() throws Exception {
        Path directory = mount("size=4k");

        assertThat(fire("-Dnanowheel.tmpdir=" + directory).failure())
                .contains("UnsatisfiedLinkError", "into " + directory, "No space left", REMEDY);
    }

    @Test
    void aReleasedArchitectureThatTheJarLacksIsAnErrorAndNoFallback() throws Exception {
        assertThat(fireWithChangedJar(LIBRARY, Files::delete).failure())
                .contains(
                        "UnsatisfiedLinkError",
                        "none for Linux on",
                        "Use a release jar",
                        "-Dnanowheel.backend=portable");
    }

    @Test
    void aJarWithTheLibraryOfAnotherBuildIsBlamedAndTheDirectoryIsNot() throws Exception {
        assertThat(fireWithChangedJar(FINGERPRINT, entry -> Files.writeString(entry, "0"))
                        .failure())
                .contains("from another build of Nanowheel", "Use a release jar")
                .doesNotContain("tmpdir", "noexec");
    }

    @Test
    void aJarThatHasLostItsFingerprintSaysSo() throws Exception {
        assertThat(fireWithChangedJar(FINGERPRINT, Files::delete).failure())
                .contains("lacks the fingerprint.txt", "Use a release jar");
    }

    @Test
    void anInstalledLibraryOnANoexecFileSystemIsToBeMoved() throws Exception {
        Path packed = scratch.resolve("packed.so");
        extract(LIBRARY, packed);
        Path installed = mount("noexec").resolve("installed.so");
        String script = "cp \"$0\" \"$1\"; file=$1; shift; \"$@\"; status=$?; rm \"$file\"; exit $status";
        wrapper = Stream.concat(
                        wrapper.stream(), Stream.of("sh", "-c", script, packed.toString(), installed.toString()))
                .toList();

        assertThat(fire("-Dnanowheel.library=" + installed).failure())
                .contains("Move it to a file system that is not mounted noexec")
                .doesNotContain("Point", "unset");
    }

    private Run fireWithChangedJar(String resource, ThrowingConsumer<Path> change) throws Exception {
        Path jar = Files.copy(Path.of(CORE), scratch.resolve("changed.jar"));
        try (FileSystem entries = FileSystems.newFileSystem(jar)) {
            change.accept(entries.getPath(resource));
        }
        return java(GRANTED, "-cp", path(PROBES, jar.toString(), HISTOGRAM), FIRE);
    }

    /** Gives the child a file system of its own, in a private mount namespace, and has it list what is left there. */
    private Path mount(String options) throws IOException, InterruptedException {
        Path directory = Files.createDirectory(scratch.resolve("mount"));
        String mount = "mount -t tmpfs -o " + options + " none \"$0\"";
        Process trial = new ProcessBuilder("unshare", "-rm", "sh", "-c", mount, directory.toString()).start();
        assumeTrue(trial.waitFor() == 0, "this user may not make a mount namespace");
        String script = mount + " && \"$@\"; status=$?; ls \"$0\" | grep . && exit 99; exit $status";
        wrapper = List.of("env", "LC_ALL=C", "unshare", "-rm", "sh", "-c", script, directory.toString());
        return directory;
    }
}
