package io.nanowheel.jna;

import com.sun.jna.Pointer;
import java.lang.ref.Cleaner;
import java.util.function.Consumer;

/**
 * A C object that is destroyed when it is closed, or else when its owner has been collected. The owner holds its own monitor
 * around each use, which also keeps it from being collected meanwhile.
 */
final class Handle {
    private final String kind;
    private final Pointer pointer;
    private final Cleaner.Cleanable cleanable;
    private boolean closed;

    Handle(Object owner, String kind, Pointer pointer, Consumer<Pointer> destroy) {
        this.kind = kind;
        this.pointer = pointer;
        cleanable = Nanowheel.CLEANER.register(owner, () -> destroy.accept(pointer));
    }

    Pointer open() {
        if (closed) {
            throw new IllegalStateException("this " + kind + " has been closed");
        }
        return pointer;
    }

    void close() {
        closed = true;
        cleanable.clean();
    }
}
