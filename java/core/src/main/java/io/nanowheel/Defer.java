package io.nanowheel;

import static java.util.Objects.requireNonNull;

import io.nanowheel.internal.defer.ActionKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.UndeclaredThrowableException;
import org.jspecify.annotations.Nullable;

/**
 * Go's {@code defer}: a scope whose actions run last in, first out, however the block is left.
 *
 * <pre>{@code
 * try (Defer scope = Defer.open()) {
 *     lock.lock();
 *     scope.defer(Lock::unlock, lock);
 *     ...
 * }
 * }</pre>
 *
 * <p>A scope belongs to the thread that opened it. Using it from another thread, or deferring on it once it has begun
 * to close, is an {@link IllegalStateException}. It blocks only if an action does, and loads no native code.
 *
 * <p>A scope is one object, with room for four actions; further ones go in pooled records. A lambda that captures a
 * variable is an object too, which passing the variable as the argument avoids.
 */
public sealed class Defer extends DeferStack implements AutoCloseable {
    private final Thread owner = Thread.currentThread();
    private boolean closed;

    @Nullable
    Throwable failure;

    private Defer() {}

    /**
     * Opens a scope, for use in try-with-resources.
     *
     * @return an empty scope owned by the calling thread
     */
    public static Defer open() {
        return new Defer();
    }

    /**
     * Runs a body and then its deferred actions, which can change the result and recover from a failure.
     *
     * <p>Unless an action recovers from it, what the body throws comes out unchanged, with the actions' exceptions
     * suppressed in it. Otherwise the actions' exceptions come out as they do from {@link #close}.
     *
     * @param <R> the type of the result
     * @param <X> the checked exception that the body may throw
     * @param initial the result until the body returns or sets another, like the zero value of Go's named result
     * @param body the work, whose return value becomes the result before the actions run
     * @return the result as the last action left it
     * @throws X if the body threw it and no action recovered
     */
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The body throws X or something unchecked.
    public static <R extends @Nullable Object, X extends Exception> R call(R initial, Body<R, X> body) throws X {
        requireNonNull(body, "body");
        Call<R> scope = new Call<>(initial);
        Throwable fromBody = null;
        try {
            scope.result = body.run(scope);
        } catch (Throwable thrown) {
            fromBody = thrown;
        }
        scope.failure = fromBody;
        Throwable failure = scope.unwind();
        scope.returned = true;
        if (scope.recoveredInterrupt) {
            Thread.currentThread().interrupt();
        }
        if (failure == null) {
            return scope.result;
        }
        if (failure == fromBody && failure instanceof Exception) {
            throw (X) failure;
        }
        throw unchecked(failure);
    }

    /**
     * Defers an action.
     *
     * @param action what to run when the scope closes
     */
    public final void defer(Action action) {
        add(ActionKind.PLAIN, action, null, 0);
    }

    /**
     * Defers an action with an argument, which is captured now.
     *
     * @param <T> the type of the argument
     * @param action what to run when the scope closes
     * @param argument what to pass to it, which may be null
     */
    public final <T extends @Nullable Object> void defer(ObjectAction<? super T> action, T argument) {
        add(ActionKind.OBJECT, action, argument, 0);
    }

    /**
     * Defers an action with an {@code int}, which is captured now and never boxed.
     *
     * @param action what to run when the scope closes
     * @param argument what to pass to it
     */
    public final void deferInt(IntAction action, int argument) {
        add(ActionKind.INT, action, null, argument);
    }

    /**
     * Defers an action with a {@code long}, which is captured now and never boxed.
     *
     * @param action what to run when the scope closes
     * @param argument what to pass to it
     */
    public final void deferLong(LongAction action, long argument) {
        add(ActionKind.LONG, action, null, argument);
    }

    /**
     * Defers an action with a {@code double}, which is captured now and never boxed.
     *
     * @param action what to run when the scope closes
     * @param argument what to pass to it
     */
    public final void deferDouble(DoubleAction action, double argument) {
        add(ActionKind.DOUBLE, action, null, Double.doubleToRawLongBits(argument));
    }

    /**
     * Runs every action, newest first, whatever any of them throws. Closing again does nothing.
     *
     * <p>The first exception comes out with the later ones suppressed in it. If it is checked it is wrapped: an {@link
     * IOException} in an {@link UncheckedIOException}, any other in an {@link UndeclaredThrowableException}. If an
     * action throws {@link InterruptedException}, the thread's interrupt is set again once all have run.
     */
    @Override
    public void close() {
        checkOwner();
        if (!closed) {
            Throwable thrown = unwind();
            if (thrown != null) {
                throw unchecked(thrown);
            }
        }
    }

    private void add(int kind, Object action, @Nullable Object reference, long bits) {
        requireNonNull(action, "action");
        checkOwner();
        if (closed) {
            throw new IllegalStateException("cannot defer: the scope is closed");
        }
        push(kind, action, reference, bits);
    }

    final void checkOwner() {
        if (!owner.equals(Thread.currentThread())) {
            throw new IllegalStateException("the scope belongs to the thread that opened it, " + owner);
        }
    }

    /** Runs the actions and returns the failure that none recovered from. */
    @SuppressWarnings("ReferenceEquality") // An exception cannot suppress itself.
    final @Nullable Throwable unwind() {
        closed = true;
        boolean interrupted = false;
        while (!isEmpty()) {
            try {
                runTop();
            } catch (Throwable thrown) {
                interrupted |= thrown instanceof InterruptedException;
                if (failure == null) {
                    failure = thrown;
                } else if (failure != thrown) {
                    failure.addSuppressed(thrown);
                }
            }
        }
        if (interrupted) {
            owner.interrupt();
        }
        return failure;
    }

    private static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException unchecked) {
            return unchecked;
        }
        return failure instanceof IOException io
                ? new UncheckedIOException(io)
                : new UndeclaredThrowableException(failure, "a deferred action threw " + failure);
    }

    /**
     * The scope of {@link Defer#call}, which adds Go's named result and {@code recover}. Using it after the call has
     * returned is an {@link IllegalStateException}.
     *
     * @param <R> the type of the result
     */
    public static final class Call<R extends @Nullable Object> extends Defer {
        private R result;
        private boolean returned;
        private boolean recoveredInterrupt;

        private Call(R initial) {
            result = initial;
        }

        /**
         * Reads the result.
         *
         * @return what the call would return now
         */
        public R result() {
            checkRunning();
            return result;
        }

        /**
         * Changes the result. A body that returns replaces it; an action has the last word.
         *
         * @param result what the call is to return
         */
        public void setResult(R result) {
            checkRunning();
            this.result = result;
        }

        /**
         * Takes the failure in progress, so that the call returns its result unless a later action throws. If it is
         * an {@link InterruptedException}, the thread's interrupt is set again once all the actions have run.
         *
         * @return what the body or an earlier action threw, errors included, or null if nothing is failing
         */
        public @Nullable Throwable recover() {
            checkRunning();
            Throwable recovered = failure;
            failure = null;
            recoveredInterrupt |= recovered instanceof InterruptedException;
            return recovered;
        }

        /**
         * Refuses: this scope closes when its body ends.
         *
         * @throws IllegalStateException always
         */
        @Override
        public void close() {
            throw new IllegalStateException("Defer.call closes its own scope, when the body ends");
        }

        private void checkRunning() {
            checkOwner();
            if (returned) {
                throw new IllegalStateException("the scope is closed: its call has returned");
            }
        }
    }

    /**
     * The work of {@link Defer#call}.
     *
     * @param <R> the type of the result
     * @param <X> the checked exception that it may throw
     */
    @FunctionalInterface
    public interface Body<R extends @Nullable Object, X extends Exception> {
        /**
         * Does the work.
         *
         * @param scope where to defer actions
         * @return the result, which the actions may still change
         * @throws X if the work fails
         */
        R run(Call<R> scope) throws X;
    }

    /** A deferred action. */
    @FunctionalInterface
    public interface Action {
        /**
         * Does the deferred work.
         *
         * @throws Exception if the work fails
         */
        void run() throws Exception;
    }

    /**
     * A deferred action that takes an object.
     *
     * @param <T> the type of the argument
     */
    @FunctionalInterface
    public interface ObjectAction<T extends @Nullable Object> {
        /**
         * Does the deferred work.
         *
         * @param argument the value given when the action was deferred
         * @throws Exception if the work fails
         */
        void run(T argument) throws Exception;
    }

    /** A deferred action that takes an {@code int}. */
    @FunctionalInterface
    public interface IntAction {
        /**
         * Does the deferred work.
         *
         * @param argument the value given when the action was deferred
         * @throws Exception if the work fails
         */
        void run(int argument) throws Exception;
    }

    /** A deferred action that takes a {@code long}. */
    @FunctionalInterface
    public interface LongAction {
        /**
         * Does the deferred work.
         *
         * @param argument the value given when the action was deferred
         * @throws Exception if the work fails
         */
        void run(long argument) throws Exception;
    }

    /** A deferred action that takes a {@code double}. */
    @FunctionalInterface
    public interface DoubleAction {
        /**
         * Does the deferred work.
         *
         * @param argument the value given when the action was deferred
         * @throws Exception if the work fails
         */
        void run(double argument) throws Exception;
    }
}
