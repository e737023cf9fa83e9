package io.nanowheel.testing;

import io.nanowheel.Timers;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Loads a copy of the library in which a thread can be made to pause, or to overflow its stack, at any one call or monitor. A real
 * stack reaches only the points that are deeper than any before them, and a real scheduler seldom strikes at all.
 */
public final class Stepwise extends ClassLoader {
    private static final String LIBRARY =
            Timers.class.getProtectionDomain().getCodeSource().getLocation().getPath();

    private static volatile Thread victim;
    private static int stepsLeft;
    private static Runnable whenOut;
    private static List<StackTraceElement> first = List.of();

    public Stepwise() {
        super(Stepwise.class.getClassLoader());
    }

    /** Runs an action whose stack overflows at each step after this many. Returns false if it did. */
    public static boolean fits(int steps, Runnable action) {
        Runnable overflow = () -> {
            throw new StackOverflowError();
        };
        try {
            run(steps, overflow, action);
            return true;
        } catch (StackOverflowError e) {
            return false;
        }
    }

    /** Runs an action, and something else in the middle of it, after this many steps. */
    public static void pausing(int steps, Runnable meanwhile, Runnable action) {
        Runnable once = () -> {
            victim = null;
            meanwhile.run();
        };
        run(steps, once, action);
    }

    private static void run(int steps, Runnable afterThem, Runnable action) {
        stepsLeft = steps;
        whenOut = afterThem;
        victim = Thread.currentThread();
        try {
            action.run();
        } finally {
            victim = null;
        }
    }

    /** Where the last action that ran out of steps did so. */
    public static List<StackTraceElement> where() {
        return first;
    }

    /** The copy calls this before each step. */
    public static void step() {
        if (victim == Thread.currentThread() && --stepsLeft < 0) {
            first = stepsLeft == -1 ? List.of(new Throwable().getStackTrace()).subList(1, 7) : first;
            whenOut.run();
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("io.nanowheel.") || name.equals(Stepwise.class.getName())) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> known = findLoadedClass(name);
            return known != null ? known : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        URL source = getResource(name.replace('.', '/') + ".class");
        if (source == null) {
            throw new ClassNotFoundException(name);
        }
        try (InputStream in = source.openStream()) {
            byte[] bytes = source.getPath().contains(LIBRARY) ? withSteps(in) : in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static byte[] withSteps(InputStream in) throws IOException {
        ClassWriter out = new ClassWriter(0);
        ClassVisitor methods = new ClassVisitor(Opcodes.ASM9, out) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return new Steps(super.visitMethod(access, name, type, generic, thrown));
            }
        };
        new ClassReader(in).accept(methods, 0);
        return out.toByteArray();
    }

    private static final class Steps extends MethodVisitor {
        Steps(MethodVisitor out) {
            super(Opcodes.ASM9, out);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            step();
            super.visitMethodInsn(opcode, owner, name, type, isInterface);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.MONITORENTER) {
                step();
            }
            super.visitInsn(opcode);
        }

        private void step() {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(Stepwise.class), "step", "()V", false);
        }
    }
}
