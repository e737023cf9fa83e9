package io.nanowheel.jna;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each test starts a JVM, since it is about the first use of JNA. */
@EnabledOnOs(OS.LINUX)
class LoadingTest {
    private static String run(Class<?> main, String option) throws IOException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        option,
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName())
                .redirectErrorStream(true)
                .start();
        return new String(child.getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void everyWayInGivesTheCauseAndTheRemedyWhenJnaCannotUnpack(@TempDir Path directory) throws IOException {
        Path notADirectory = Files.createFile(directory.resolve("file"));
        assertThat(run(EveryWayIn.class, "-Djna.tmpdir=" + notADirectory)
                        .lines()
                        .filter(line -> line.startsWith("Nanowheel")))
                .hasSize(5)
                .allSatisfy(line ->
                        assertThat(line).containsSubsequence("cannot load", "Not a directory", "Set -Djna.tmpdir"));
    }

    @Test
    void anApplicationThatIsTheFirstToUseASharedBindingCanBeUnloaded() throws IOException {
        assertThat(run(Container.class, "-XX:+UseSerialGC")).contains("collected: true");
    }

    static final class EveryWayIn {
        public static void main(String[] args) {
            for (Runnable way : List.<Runnable>of(
                    Nanowheel::nanoTime,
                    () -> new Events(1),
                    () -> NativeQueue.create(0),
                    NativeEngine::create,
                    () -> LoopPacer.create(0))) {
                try {
                    way.run();
                } catch (UnsatisfiedLinkError e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }

    /** Keeps a closed engine in a static field. */
    public static final class Application {
        static final NativeEngine ENGINE = NativeEngine.create();

        public Application() {
            ENGINE.schedule(Long.MAX_VALUE, 0);
            ENGINE.close();
        }
    }

    /** Defines the application afresh, and leaves all else to the class path. */
    static final class Container extends ClassLoader {
        public static void main(String[] args) throws Exception {
            WeakReference<ClassLoader> loader = new Container().deploy();
            System.gc();
            System.out.println("collected: " + (loader.get() == null));
        }

        WeakReference<ClassLoader> deploy() throws Exception {
            try (InputStream in = LoadingTest.class.getResourceAsStream("LoadingTest$Application.class")) {
                byte[] code = in.readAllBytes();
                Thread.currentThread().setContextClassLoader(this);
                defineClass(null, code, 0, code.length).getConstructor().newInstance();
                Thread.currentThread().setContextClassLoader(null);
            }
            return new WeakReference<>(this);
        }
    }
}
