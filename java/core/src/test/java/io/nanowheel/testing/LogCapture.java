package io.nanowheel.testing;

import java.util.Optional;
import java.util.logging.Logger;

/** Takes the lines and exceptions that Nanowheel logs, in place of the console, until closed. */
public final class LogCapture implements AutoCloseable {
    public final Inbox<Throwable> thrown = new Inbox<>();
    public final Inbox<String> lines = new Inbox<>();

    private final Logger logger = Logger.getLogger("io.nanowheel");

    public LogCapture() {
        logger.setFilter(entry -> {
            lines.add(entry.getMessage());
            Optional.ofNullable(entry.getThrown()).ifPresent(thrown::add);
            return false;
        });
    }

    @Override
    public void close() {
        logger.setFilter(null);
    }
}
