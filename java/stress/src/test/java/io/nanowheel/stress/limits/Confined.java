package io.nanowheel.stress.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs the body of an {@link InChildJvm} test in its own JVM, with its memory and time capped. */
final class Confined implements InvocationInterceptor {
    private static final long ADDRESS_SPACE_BYTES = 6L << 30;
    private static final int SECONDS = 110;

    private final String backend;

    Confined(String backend) {
        this.backend = backend;
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws IOException, InterruptedException {
        invocation.skip();
        Path log = Files.createTempFile("nanowheel-limit", ".log");
        ProcessBuilder builder = new ProcessBuilder(command(call.getExecutable()))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // Each arena reserves 64 MB of address space, and by default there are eight for each CPU.
        builder.environment().put("MALLOC_ARENA_MAX", "2");
        // The JVM dies if a malloc of its own fails, so malloc gets its room before a test uses up the address space.
        builder.environment().put("MALLOC_TOP_PAD_", Long.toString(32 * Self.MB));
        Process child = builder.start();
        try {
            boolean ended = child.waitFor(SECONDS, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertThat(ended).as("ended within %d s:%n%s", SECONDS, output).isTrue();
            assertThat(child.exitValue()).as("%s", output).isZero();
        } finally {
            child.destroyForcibly();
            Files.delete(log);
        }
    }

    /** The heap is resident from the start, so any change in resident memory is native. */
    private List<String> command(Method test) throws IOException {
        InChildJvm limits = test.getAnnotation(InChildJvm.class);
        List<String> words = new ArrayList<>(List.of("prlimit", "--as=" + ADDRESS_SPACE_BYTES));
        if (limits.oneCpu()) {
            words.addAll(List.of("taskset", "-c", Self.status("Cpus_allowed_list")));
        }
        words.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + limits.heap(),
                "-Xmx" + limits.heap(),
                "-Xss" + limits.stack(),
                "-XX:+AlwaysPreTouch",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:CompressedClassSpaceSize=64m",
                "--enable-native-access=ALL-UNNAMED",
                "-Dnanowheel.backend=" + backend,
                "-cp",
                System.getProperty("java.class.path"),
                Confined.class.getName(),
                test.getDeclaringClass().getName(),
                test.getName()));
        return words;
    }

    /** Exits whatever threads the test has left. */
    public static void main(String[] args) throws ReflectiveOperationException {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(45));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(20));
        Awaitility.pollInSameThread();
        Class<?> type = Class.forName(args[0]);
        try {
            type.getDeclaredMethod(args[1]).invoke(type.getDeclaredConstructor().newInstance());
        } catch (InvocationTargetException failed) {
            failed.getCause().printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }
}
