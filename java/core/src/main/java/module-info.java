/** Go's timers and a pooled defer for Java, on a C core. */
@SuppressWarnings({"module", "exports", "requires-automatic", "requires-transitive-automatic"})
module io.nanowheel {
    // Only recording lateness needs it. It is an automatic module, which jlink would refuse.
    requires static transitive HdrHistogram;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports io.nanowheel;

    // The Netty adapter's timeouts are timers of the engine themselves.
    exports io.nanowheel.internal.engine to
            io.nanowheel.netty;
    exports io.nanowheel.internal.timer to
            io.nanowheel.netty;
}
