package io.nanowheel.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PageTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\\R(.*?)^```");

    @Test
    void everyBlockOfJavaOnThePageIsCodeThatTheseTestsRun() throws IOException {
        StringBuilder code = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("src", "test", "java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                code.append(squeezed(Files.readString(file)));
            }
        }
        List<String> blocks = BLOCK.matcher(Files.readString(Path.of("..", "..", "docs", "recipes.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).isNotEmpty().allMatch(block -> code.indexOf(squeezed(block)) >= 0, "is in a test");
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s", "");
    }
}
