/** The probes, as an application on the module path. */
module io.nanowheel.loading {
    requires io.nanowheel;
    requires java.logging;
    requires static jdk.jfr;
    requires static org.jspecify;
}
