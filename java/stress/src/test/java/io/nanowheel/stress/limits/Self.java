package io.nanowheel.stress.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process, as the kernel sees it. */
final class Self {
    static final long MB = 1 << 20;

    private Self() {}

    /** The first number in a field of the status file. */
    static String status(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(field + ":"))
                .findFirst()
                .orElseThrow()
                .split("\\D+", -1)[1];
    }

    static long residentBytes() throws IOException {
        return 1024 * Long.parseLong(status("VmRSS"));
    }

    static long mappedBytes() throws IOException {
        return 1024 * Long.parseLong(status("VmSize"));
    }

    static long liveHeapBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    static long threads() throws IOException {
        return Long.parseLong(status("Threads"));
    }

    /** From now on the process can map only this much more. */
    static void leaveAddressSpace(long bytes) throws IOException, InterruptedException {
        String pid = Long.toString(ProcessHandle.current().pid());
        Process prlimit = new ProcessBuilder("prlimit", "--pid", pid, "--as=" + (mappedBytes() + bytes) + ":")
                .inheritIO()
                .start();
        assertThat(prlimit.waitFor()).isZero();
    }
}
