package io.nanowheel.loading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("native")
class InstalledLibraryTest extends Jvm {
    private static final String REMEDY = "Point -Dnanowheel.library at the libnanowheel-jni.so";
    private static final int ELF_MACHINE_OFFSET = 18;
    private static final byte ELF_MACHINE_PPC64 = 21;

    private Path library;
    private String property;

    @BeforeEach
    void install() throws IOException {
        library = extract(LIBRARY, scratch.resolve("libnanowheel-jni.so"));
        property = "-Dnanowheel.library=" + library;
    }

    @Test
    void itIsLoadedWithNothingUnpackedAndIsKept() throws Exception {
        Run run = fire(property, "-Dnanowheel.tmpdir=" + scratch.resolve("missing"));

        assertThat(run.lines()).containsExactly(ON_NATIVE);
        assertThat(library).exists();
    }

    @Test
    void aMissingFileIsNamed() throws Exception {
        Files.delete(library);

        assertThat(fire(property).failure()).contains("there is no file " + library, REMEDY);
    }

    @Test
    void oneForAnotherArchitectureSaysWhich() throws Exception {
        byte[] bytes = Files.readAllBytes(library);
        bytes[ELF_MACHINE_OFFSET] = ELF_MACHINE_PPC64;
        Files.write(library, bytes);

        assertThat(fire(property).failure()).contains("can't load Power PC 64", REMEDY);
    }

    @Test
    void oneFromAnotherBuildIsRefusedWithThatRemedyAlone() throws Exception {
        String own = Files.readString(extract(FINGERPRINT, scratch.resolve("fingerprint.txt")));
        String bytes = Files.readString(library, ISO_8859_1);
        Files.writeString(library, bytes.replace(own, "0".repeat(own.length())), ISO_8859_1);

        assertThat(fire(property).failure())
                .contains(library + " failed: it is from another build of Nanowheel", REMEDY)
                .doesNotContain("noexec", "unset");
    }

    @Test
    void itIsUsedOnAnArchitectureWithNoReleasedLibrary() throws Exception {
        assertThat(fire(property, "-Dos.arch=s390x").lines()).containsExactly(ON_NATIVE);
    }

    @Test
    void someOtherLibraryIsRefusedAtOnce() throws Exception {
        Path other = Path.of(System.getProperty("java.home"), "lib", "libprefs.so");

        assertThat(fire("-Dnanowheel.library=" + other).failure())
                .contains(other + " failed: it is not Nanowheel's", REMEDY);
    }

    @Test
    void aSecondClassLoaderIsToldThatTheFileIsTaken() throws Exception {
        Run run = java(GRANTED, property, "-cp", PROBES, Redeploy.class.getName(), PROBES, CORE, HISTOGRAM);

        assertThat(run.output())
                .contains(ON_NATIVE, "another classloader", "leave the property unset")
                .doesNotContain(REMEDY);
    }

    @Test
    void aSecondRelocatedCopyIsToldThatTheFileIsTaken() throws Exception {
        Run run = java(GRANTED, property, "-cp", SHADED, SEVERAL, FIRST, SECOND);

        assertThat(run.output())
                .contains("first.timers.Timers fired", "another copy has loaded it", "leave the property unset");
    }
}
