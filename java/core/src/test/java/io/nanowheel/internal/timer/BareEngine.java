package io.nanowheel.internal.timer;

import io.nanowheel.internal.dispatch.VirtualTime;
import java.lang.reflect.Proxy;

/** Pages and an index with no thread, so that a test takes every step itself. */
final class BareEngine {
    private final VirtualTime time = new VirtualTime(0);
    private final Observer deaf = (Observer) Proxy.newProxyInstance(
            Observer.class.getClassLoader(), new Class<?>[] {Observer.class}, (proxy, method, arguments) -> null);

    /** Runs where an arming thread would give way. */
    Runnable onGivingWay = () -> {};

    private final Time watched = (Time) Proxy.newProxyInstance(
            Time.class.getClassLoader(), new Class<?>[] {Time.class}, (proxy, method, arguments) -> {
                if (method.getName().equals("giveWay")) {
                    onGivingWay.run();
                }
                return method.invoke(time, arguments);
            });
    private final Owner owner = new Owner(watched, deaf, Long.MAX_VALUE, null);

    final Pages pages = time.pages();
    final Index index = new Index(pages);

    Home newHome(Home.Route route) {
        return new Home(owner, Home.Kind.SCOPE, route, true);
    }
}
