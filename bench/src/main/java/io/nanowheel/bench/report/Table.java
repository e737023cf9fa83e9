package io.nanowheel.bench.report;

import com.github.freva.asciitable.AsciiTable;
import com.github.freva.asciitable.Column;
import com.github.freva.asciitable.HorizontalAlign;
import io.nanowheel.bench.trial.Comparison;
import io.nanowheel.bench.trial.Contender;
import io.nanowheel.bench.trial.Metric;
import io.nanowheel.bench.trial.Result;
import io.nanowheel.bench.trial.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Cells of text for the terminal, HTML and Markdown. The first {@code textColumns} hold words and the rest figures. */
public record Table(String title, int textColumns, List<String> headings, List<Row> rows, List<String> notes) {

    /** {@code style} is the row's class in HTML. */
    public record Row(String style, List<String> cells) {}

    public static Table of(Comparison comparison) {
        List<Metric> metrics = Arrays.stream(Metric.values())
                .filter(metric -> comparison.best(metric, contender -> true).isPresent())
                .toList();
        boolean ranked =
                comparison.results().stream().map(comparison::ratioToBestPeer).anyMatch(Double::isFinite);
        List<String> headings = new ArrayList<>(List.of("contender"));
        metrics.forEach(metric -> headings.add(metric.heading));
        if (ranked) {
            headings.add(comparison.rankedBy().heading.replaceAll(" (us|B/timer)$", "") + " / best peer's");
        }
        headings.add("");

        List<Row> rows = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (Result result : comparison.results()) {
            List<String> cells = new ArrayList<>(List.of(result.contender().label));
            metrics.forEach(metric -> cells.add(Figures.text(result.get(metric))));
            if (ranked) {
                cells.add(Figures.text(comparison.ratioToBestPeer(result)));
            }
            boolean measured = result.status() == Result.Status.MEASURED;
            cells.add(measured ? "" : Units.name(result.status()));
            if (!measured) {
                notes.add(note(result));
            }
            rows.add(new Row(result.contender().role == Contender.Role.OURS ? "ours" : "", cells));
        }
        if (notes.isEmpty()) {
            headings.remove(headings.size() - 1);
            rows.forEach(row -> row.cells().remove(headings.size()));
        }
        return new Table(comparison.title(), 1, headings, rows, notes);
    }

    /** Says why a contender has no figures. */
    static String note(Result result) {
        return result.contender().label + " " + Units.name(result.status()) + ": " + result.note();
    }

    static Table of(Map<String, String> facts) {
        List<Row> rows = facts.entrySet().stream()
                .map(fact -> new Row("", List.of(fact.getKey(), fact.getValue())))
                .toList();
        return new Table("Machine and command", 2, List.of("fact", "value"), rows, List.of());
    }

    public static Table of(List<Verdict> verdicts) {
        List<Row> rows = verdicts.stream()
                .map(verdict -> new Row(
                        Units.name(verdict.outcome()),
                        List.of(
                                verdict.target(),
                                verdict.against(),
                                verdict.bound(),
                                Figures.text(verdict.value()),
                                Units.name(verdict.outcome()))))
                .toList();
        return new Table("Targets", 2, List.of("target", "against", "bound", "measured", ""), rows, List.of());
    }

    String markdown() {
        List<String> lines = new ArrayList<>(List.of("## " + escape(title), "", markdownRow(headings)));
        lines.add("|" + "---|".repeat(textColumns) + "--:|".repeat(headings.size() - textColumns));
        rows.forEach(row -> lines.add(markdownRow(row.cells())));
        notes.forEach(note -> lines.addAll(List.of("", escape(note))));
        return String.join("\n", lines);
    }

    private static String markdownRow(List<String> cells) {
        return cells.stream().map(Table::escape).collect(Collectors.joining(" | ", "| ", " |"));
    }

    /** Keeps a flag or an error message from being read as Markdown or HTML, or from ending its row. */
    static String escape(String text) {
        return text.replaceAll("[\\\\`*_~<\\[|&]", "\\\\$0").replaceAll("\\R", " ");
    }

    public String text() {
        Column[] columns = new Column[headings.size()];
        Arrays.setAll(columns, i -> {
            HorizontalAlign side = i < textColumns ? HorizontalAlign.LEFT : HorizontalAlign.RIGHT;
            return new Column()
                    .header(headings.get(i))
                    .headerAlign(side)
                    .dataAlign(side)
                    .maxWidth(90);
        });
        Object[][] cells = rows.stream().map(row -> row.cells().toArray()).toArray(Object[][]::new);
        String grid = AsciiTable.getTable(AsciiTable.BASIC_ASCII_NO_DATA_SEPARATORS_NO_OUTSIDE_BORDER, columns, cells);
        return String.join(
                "\n", Stream.concat(Stream.of("", title, grid), notes.stream()).toList());
    }
}
