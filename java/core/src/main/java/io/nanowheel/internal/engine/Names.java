package io.nanowheel.internal.engine;

import io.nanowheel.internal.timer.Entry;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** What logs and dumps call things. A name may come from a remote client, so none can start a line or end its quotes. */
final class Names {
    private Names() {}

    static String engine(Settings settings) {
        if (settings.shared) {
            return "the shared engine";
        }
        return settings.name.isEmpty() ? "an unnamed engine" : "engine " + quote(settings.name);
    }

    static String scope(@Nullable String name) {
        return name == null ? "no scope" : "scope " + quote(name);
    }

    /** Its class, and its scope if it has one. It calls nothing of the user's, not even {@code toString}. */
    static String callback(Entry entry) {
        String scope = entry.home.name();
        return escape(entry.callback().getClass().getName()) + (scope == null ? "" : " in " + scope(scope));
    }

    static String quote(String text) {
        return '"' + escape(text) + '"';
    }

    /** Writes quotes, backslashes, line breaks and whatever is invisible as Java's source would. */
    static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int point = text.codePointAt(i);
            int known = "\"\\\n\r\t".indexOf(point);
            if (known >= 0) {
                escaped.append('\\').append("\"\\nrt".charAt(known));
            } else if (isInvisible(point)) {
                for (char unit : Character.toChars(point)) {
                    escaped.append("\\u").append(HexFormat.of().toHexDigits(unit));
                }
            } else {
                escaped.appendCodePoint(point);
            }
        }
        return escaped.toString();
    }

    private static boolean isInvisible(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE -> true;
            default -> false;
        };
    }
}
