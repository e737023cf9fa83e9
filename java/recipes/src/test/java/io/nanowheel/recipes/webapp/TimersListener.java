package io.nanowheel.recipes.webapp;

import io.nanowheel.Timers;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;

@WebListener
public class TimersListener implements ServletContextListener {
    private final Timers timers = Timers.builder().name("shop").build();

    @Override
    public void contextInitialized(ServletContextEvent event) {
        event.getServletContext().setAttribute("timers", timers);
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        timers.close();
    }
}
