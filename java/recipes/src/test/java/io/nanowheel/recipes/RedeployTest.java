package io.nanowheel.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nanowheel.Timers;
import io.nanowheel.recipes.webapp.TickServlet;
import io.nanowheel.recipes.webapp.TimersListener;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.apache.catalina.WebResourceRoot.ResourceSetType;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.webresources.StandardRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedeployTest {
    private final Tomcat tomcat = new Tomcat();

    @TempDir
    Path scratch;

    @Test
    void eachDeploymentHasAWorkingCopyAndTheOldOneIsCollected() throws Exception {
        tomcat.setBaseDir(scratch.toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.setSilent(true);
        tomcat.getHost().setAutoDeploy(false);
        tomcat.start();
        try {
            StandardContext first = deploy();
            assertThat(get()).startsWith("nanowheel-shop-").endsWith("the application's copy");
            WeakReference<ClassLoader> old =
                    new WeakReference<>(first.getLoader().getClassLoader());
            tomcat.getHost().removeChild(first);
            first = null;

            deploy();
            assertThat(get()).startsWith("nanowheel-shop-").endsWith("the application's copy");
            await().atMost(60, SECONDS).until(() -> {
                System.gc();
                return old.get() == null;
            });
        } finally {
            tomcat.stop();
            tomcat.destroy();
        }
    }

    /** Nanowheel is among the application's own classes, as it would be in a war. */
    private StandardContext deploy() {
        StandardContext context = new StandardContext();
        context.setPath("/shop");
        context.setDocBase(scratch.toString());
        context.addLifecycleListener(new Tomcat.FixContextListener());
        context.setClearReferencesRmiTargets(false); // these two need --add-opens, and would hide a leak
        context.setClearReferencesThreadLocals(false);
        StandardRoot resources = new StandardRoot(context);
        for (Class<?> type : List.of(Timers.class, TimersListener.class)) {
            resources.createWebResourceSet(
                    ResourceSetType.PRE,
                    "/WEB-INF/classes",
                    type.getProtectionDomain().getCodeSource().getLocation(),
                    "/");
        }
        context.setResources(resources);
        context.addApplicationListener(TimersListener.class.getName());
        Tomcat.addServlet(context, "tick", TickServlet.class.getName()).addMapping("/tick");
        tomcat.getHost().addChild(context);
        return context;
    }

    private String get() throws IOException {
        URI page = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop/tick");
        try (InputStream body = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
