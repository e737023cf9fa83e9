package io.nanowheel.internal.backend;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the JNI library, unpacks it and loads it, or says why it cannot and what to do. */
final class NativeLoader {
    /** Hands {@code JNI_OnLoad} the name of the class to bind, which shading may have changed. */
    private static final String BINDING = "nanowheel.internal.binding";

    /** Tells {@code JNI_OnLoad} which build the jar is of. It removes the property, and refuses any other build. */
    private static final String FINGERPRINT = "nanowheel.internal.fingerprint";

    private static final Set<String> RELEASED = Set.of("linux-amd64", "linux-aarch64");

    private static final String LIBRARY_REMEDY =
            "Point -Dnanowheel.library at the libnanowheel-jni.so that this jar has for this architecture.";

    private static final String COPIES_REMEDY =
            "One file serves one copy of Nanowheel in a JVM: with several, leave the property unset.";

    private static final String JAR_REMEDY = "Use a release jar, unchanged, or set -Dnanowheel.backend=portable.";

    private static final String TMPDIR_REMEDY = "Set -Dnanowheel.tmpdir to a writable directory that is not mounted"
            + " noexec, or -Dnanowheel.library to an installed libnanowheel-jni.so.";

    private NativeLoader() {}

    /** Whether this platform is meant to run natively: a release covers it, or the user has built a library for it. */
    static boolean isExpected() {
        return System.getProperty("os.name").equals("Linux")
                && (RELEASED.contains(directory())
                        || System.getProperty("nanowheel.library") != null
                        || Native.class.getResource(resource()) != null);
    }

    /** The platform in words. */
    static String platform() {
        return System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    }

    private static String directory() {
        return System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-" + System.getProperty("os.arch");
    }

    private static String resource() {
        return directory() + "/libnanowheel-jni.so";
    }

    static void load() {
        String installed = System.getProperty("nanowheel.library");
        try {
            if (installed != null) {
                loadInstalled(Path.of(installed).toAbsolutePath());
            } else {
                String directory = System.getProperty("nanowheel.tmpdir", System.getProperty("java.io.tmpdir"));
                loadFromJar(Path.of(directory).toAbsolutePath());
            }
        } catch (IllegalCallerException e) {
            String module = Objects.requireNonNullElse(Native.class.getModule().getName(), "ALL-UNNAMED");
            throw failure("native access is denied", "Start the JVM with --enable-native-access=" + module, e);
        }
    }

    private static void loadInstalled(Path file) {
        if (!Files.isRegularFile(file)) {
            throw failure("there is no file " + file, LIBRARY_REMEDY, null);
        }
        String fingerprint = fingerprint();
        boolean bound;
        try {
            bound = bind(file, fingerprint);
        } catch (LinkageError e) {
            throw failure("loading " + file + " failed: " + causeOf(e), remedyForInstalled(e), e);
        }
        if (!bound) {
            // The JVM does not tell these two apart: in neither does it run any of our code.
            String cause = "it is not Nanowheel's JNI library of this build, or another copy has loaded it";
            throw failure("loading " + file + " failed: " + cause, LIBRARY_REMEDY + " " + COPIES_REMEDY, null);
        }
    }

    private static String remedyForInstalled(LinkageError error) {
        if (mayNotExecute(error)) {
            return "Move it to a file system that is not mounted noexec.";
        }
        return String.valueOf(error.getMessage()).contains("another classloader") ? COPIES_REMEDY : LIBRARY_REMEDY;
    }

    /** These are glibc's and musl's words for a file whose code the kernel refuses to map. */
    private static boolean mayNotExecute(LinkageError error) {
        String message = String.valueOf(error.getMessage());
        return message.contains("failed to map segment") || message.contains("Operation not permitted");
    }

    /** A library that is too old to check the fingerprint fails on a method that the jar no longer has. */
    private static String causeOf(LinkageError error) {
        return error instanceof NoSuchMethodError
                ? "it is from another build of Nanowheel than the jar"
                : String.valueOf(error.getMessage());
    }

    private static void loadFromJar(Path directory) {
        try (InputStream library = openLibrary()) {
            String fingerprint = fingerprint();
            // A fresh file each time, since the JVM binds a file to one class loader.
            Path file = Files.createTempFile(
                    directory,
                    "libnanowheel-jni-",
                    ".so",
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try {
                try (OutputStream out = Files.newOutputStream(file)) {
                    library.transferTo(out);
                }
                if (!bind(file, fingerprint)) {
                    throw new UnsatisfiedLinkError("it is not Nanowheel's JNI library of this build");
                }
            } catch (LinkageError e) {
                boolean noexec = !Files.isExecutable(file);
                String cause = noexec ? directory + " is mounted noexec" : causeOf(e);
                String remedy = noexec || mayNotExecute(e) ? TMPDIR_REMEDY : JAR_REMEDY;
                throw failure("loading " + file + " failed: " + cause, remedy, e);
            } finally {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw failure("unpacking into " + directory + " failed: " + e, TMPDIR_REMEDY, e);
        }
    }

    private static InputStream openLibrary() {
        InputStream library = Native.class.getResourceAsStream(resource());
        if (library == null) {
            String remedy = RELEASED.contains(directory())
                    ? JAR_REMEDY
                    : "No release has one either, so set -Dnanowheel.backend=portable.";
            throw failure("this jar has none for " + platform(), remedy, null);
        }
        return library;
    }

    private static String fingerprint() {
        try (InputStream text = Native.class.getResourceAsStream("fingerprint.txt")) {
            if (text == null) {
                throw failure("this jar lacks the fingerprint.txt that names its library", JAR_REMEDY, null);
            }
            return new String(text.readAllBytes(), StandardCharsets.US_ASCII);
        } catch (IOException e) {
            throw failure("reading this jar failed: " + e, JAR_REMEDY, e);
        }
    }

    /** Returns false if the file loaded but did not answer as Nanowheel's library does. */
    private static boolean bind(Path file, String fingerprint) {
        // The properties are shared by every class loader, and so is an interned string's monitor.
        synchronized (BINDING) {
            System.setProperty(BINDING, Native.class.getName().replace('.', '/'));
            System.setProperty(FINGERPRINT, fingerprint);
            try {
                System.load(file.toString());
                return System.getProperty(FINGERPRINT) == null;
            } finally {
                System.clearProperty(BINDING);
                System.clearProperty(FINGERPRINT);
            }
        }
    }

    private static UnsatisfiedLinkError failure(String reason, String remedy, @Nullable Throwable cause) {
        UnsatisfiedLinkError error =
                new UnsatisfiedLinkError("Nanowheel cannot load its native library: " + reason + ". " + remedy);
        error.initCause(cause);
        return error;
    }
}
