package io.nanowheel.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BackendChoiceTest extends Jvm {
    private static final String MAC = "-Dos.name=Mac OS X";

    @Test
    void anotherSystemGetsThePortableEngineAndOneWarning() throws Exception {
        List<String> lines = probe(TimedLog.class, MAC).lines();

        assertThat(lines).endsWith(ON_PORTABLE, ON_PORTABLE);
        assertThat(lines)
                .filteredOn(line -> line.startsWith("WARNING"))
                .singleElement()
                .asString()
                .contains("no native library for Mac OS X", "portable engine");
    }

    @Test
    void aLinuxArchitectureWithNoReleasedLibraryGetsThePortableEngine() throws Exception {
        Run run = fire("-Dos.name=Linux", "-Dos.arch=s390x");

        assertThat(run.lines()).endsWith(ON_PORTABLE);
        assertThat(run.output()).contains("no native library for Linux on s390x");
    }

    @Test
    void thePortableEngineIsSilentWhenAskedFor() throws Exception {
        assertThat(fire("-Dnanowheel.backend=portable").lines()).containsExactly(ON_PORTABLE);
    }

    @Test
    void theNativeEngineIsAnErrorWhereThereIsNone() throws Exception {
        assertThat(fire(MAC, "-Dnanowheel.backend=native").failure())
                .contains("UnsatisfiedLinkError", "none for Mac OS X", "-Dnanowheel.backend=portable")
                .doesNotContain("Use a release jar");
    }

    @Test
    void anUnknownBackEndIsRefusedWithTheChoices() throws Exception {
        assertThat(fire("-Dnanowheel.backend=jni").failure())
                .contains("IllegalArgumentException", "nanowheel.backend must be native or portable, not 'jni'");
    }
}
