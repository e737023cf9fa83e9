package io.nanowheel.internal.timer;

import io.nanowheel.internal.dispatch.VirtualTime;
import java.lang.reflect.Proxy;

/** Pages and an index with no thread, so that a test takes every step itself. */
final class BareEngine {
    private final VirtualTime time = new VirtualTime(0);
    private final Observer deaf = (Observer) Proxy.newProxyInstance(
            Observer.class.getClassLoader(), new Class<?>[] {Observer.class}, (proxy, method, arguments) -> null);

    final Owner owner;
    final Pages pages = time.pages().get(0);
    final Index index = pages.index();
    final Home home;

    BareEngine() {
        this(null);
    }

    BareEngine(Epochs epochs) {
        owner = new Owner(time, deaf, (entry, failure) -> {}, Long.MAX_VALUE, epochs);
        home = new Home(owner, pages, true, true);
    }

    Scope newScope() {
        return new Scope(owner, null, true, true, scope -> new Family(scope, pages) {});
    }

    void sweep() {
        Sweep sweep = new Sweep(time, owner, (swept, page) -> index.forget(page));
        while (sweep.step()) {}
    }
}
