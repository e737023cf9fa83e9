package io.nanowheel.examples.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class DocsTest {
    private static final Path ROOT = Path.of("..", "..");

    /** The module java/recipes has the libraries for this page, and compiles and runs its code. */
    private static final String RECIPES = "recipes.md";

    @Test
    void everyBlockOfJavaInTheDocsCompiles() throws IOException {
        List<Snippet> snippets = new ArrayList<>();
        for (Path directory : List.of(ROOT, ROOT.resolve("docs"))) {
            try (DirectoryStream<Path> pages = Files.newDirectoryStream(directory, "*.md")) {
                for (Path page : pages) {
                    if (!page.endsWith(RECIPES)) {
                        snippets.addAll(Snippet.findAll(ROOT.relativize(page).toString(), Files.readString(page)));
                    }
                }
            }
        }
        assertThat(snippets).isNotEmpty();
        assertThat(errorsIn(snippets)).isEmpty();
    }

    @Test
    void anErrorNamesItsPageAndLineAndAWholeFileGetsNoImports() throws IOException {
        String page = """
                ```java
                import java.net.Socket;

                Socket fine = new Socket();
                timers.noSuchMethod();
                ```
                ```text
                not Java
                ```
                ```java
                public class Main {
                    Timers notImported;
                }
                ```
                """;
        assertThat(errorsIn(Snippet.findAll("page.md", page)))
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).startsWith("page.md:5: ").contains("noSuchMethod"),
                        error -> assertThat(error).startsWith("page.md:12: ").contains("class Timers"));
    }

    /** Whole files are compiled apart, since two may declare the same name. */
    private static List<String> errorsIn(List<Snippet> snippets) throws IOException {
        List<String> errors = new ArrayList<>();
        List<Snippet> statements = new ArrayList<>();
        for (Snippet snippet : snippets) {
            if (snippet.isWholeFile()) {
                errors.addAll(compile(List.of(snippet)));
            } else {
                statements.add(snippet);
            }
        }
        errors.addAll(compile(statements));
        return errors;
    }

    private static List<String> compile(List<Snippet> snippets) throws IOException {
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        List<String> options = List.of("--release", "17", "-proc:none");
        ((JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, found, options, null, snippets))
                .analyze();
        return found.getDiagnostics().stream()
                .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                .map(each ->
                        each.getSource().getName() + ":" + each.getLineNumber() + ": " + each.getMessage(Locale.ROOT))
                .toList();
    }
}
