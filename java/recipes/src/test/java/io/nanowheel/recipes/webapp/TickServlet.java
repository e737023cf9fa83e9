package io.nanowheel.recipes.webapp;

import io.nanowheel.MissedTicks;
import io.nanowheel.Timers;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Starts a ticker that it never stops, and answers once that has ticked. */
public class TickServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Timers timers = (Timers) getServletContext().getAttribute("timers");
        CompletableFuture<Thread> ticked = new CompletableFuture<>();
        timers.tickFunc(
                Duration.ofMillis(10), MissedTicks.skip(), (due, missed) -> ticked.complete(Thread.currentThread()));
        boolean ownCopy = Timers.class.getClassLoader() == getServletContext().getClassLoader();
        response.getWriter().print(ticked.join().getName() + (ownCopy ? " of the application's copy" : ""));
    }
}
