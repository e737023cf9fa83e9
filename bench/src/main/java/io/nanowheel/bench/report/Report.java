package io.nanowheel.bench.report;

import com.google.gson.GsonBuilder;
import com.samskivert.mustache.Mustache;
import io.nanowheel.bench.trial.Comparison;
import io.nanowheel.bench.trial.Result;
import io.nanowheel.bench.trial.Units;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.internal.chartpart.Chart;

/** A run's results, as text for the terminal and as files: HTML, Markdown, JSON, charts and histograms. */
public record Report(Map<String, String> facts, List<Comparison> comparisons, boolean withTargets) {

    /** A table, and the chart that goes with it if there is anything to draw. */
    private record Section(String id, Table table, Supplier<Optional<Chart<?, ?>>> chart) {}

    private List<Section> sections() {
        List<Section> sections = new ArrayList<>();
        PressureTable.of(comparisons).ifPresent(table -> sections.add(new Section("pressure", table, Optional::empty)));
        for (Sweep sweep : Sweep.in(comparisons)) {
            sections.add(new Section(sweep.id(), sweep.table(), () -> Optional.of(Charts.of(sweep))));
        }
        comparisons.stream()
                .filter(comparison -> !PressureTable.covers(comparison))
                .forEach(each -> sections.add(new Section(each.id(), Table.of(each), () -> Charts.of(each))));
        if (withTargets) {
            sections.add(new Section("targets", Table.of(measuredTargets()), Optional::empty));
        }
        return sections;
    }

    public String text() {
        return Stream.concat(
                        Summary.of(comparisons).stream(),
                        sections().stream().map(section -> section.table().text()))
                .collect(Collectors.joining("\n"));
    }

    public void writeJson(Path directory) throws IOException {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("facts", facts);
        if (withTargets) {
            json.put(
                    "targets",
                    Targets.judge(comparisons).stream().map(Report::json).toList());
        }
        json.put("cases", comparisons.stream().map(Report::json).toList());
        Files.writeString(
                directory.resolve("results.json"),
                new GsonBuilder()
                        .setPrettyPrinting()
                        .disableHtmlEscaping()
                        .create()
                        .toJson(json));
    }

    /** Writes every file, and returns the HTML one. */
    public Path write(Path directory) throws IOException {
        writeJson(directory);
        for (Comparison comparison : comparisons) {
            writeHistograms(comparison, directory);
        }
        List<Map<String, Object>> page = new ArrayList<>();
        List<String> markdown = new ArrayList<>(List.of("# Nanowheel benchmarks"));
        Summary.of(comparisons).forEach(sentence -> markdown.add(Table.escape(sentence)));
        for (Section section : sections()) {
            Map<String, Object> parts = new LinkedHashMap<>(Map.of("id", section.id(), "table", section.table()));
            markdown.add(section.table().markdown());
            Optional<Chart<?, ?>> chart = section.chart().get();
            if (chart.isPresent()) {
                byte[] png = BitmapEncoder.getBitmapBytes(chart.get(), BitmapEncoder.BitmapFormat.PNG);
                Files.write(directory.resolve(section.id() + ".png"), png);
                parts.put("chart", Base64.getEncoder().encodeToString(png));
                markdown.add("![Chart](" + section.id() + ".png)");
            }
            page.add(parts);
        }
        markdown.add(Table.of(facts).markdown());
        Files.writeString(directory.resolve("report.md"), String.join("\n\n", markdown) + "\n");
        return Files.writeString(directory.resolve("report.html"), html(page));
    }

    List<Verdict> measuredTargets() {
        return Targets.judge(comparisons).stream()
                .filter(verdict -> verdict.outcome() != Verdict.Outcome.NOT_MEASURED)
                .toList();
    }

    private String html(List<Map<String, Object>> sections) throws IOException {
        Map<String, String> contenders = new LinkedHashMap<>();
        comparisons.stream()
                .flatMap(comparison -> comparison.results().stream().map(Result::contender))
                .sorted()
                .forEach(contender ->
                        contenders.put(contender.label, contender.description + " (-c " + contender + ")"));
        try (Reader template = new InputStreamReader(
                Objects.requireNonNull(Report.class.getResourceAsStream("report.mustache")), StandardCharsets.UTF_8)) {
            return Mustache.compiler()
                    .compile(template)
                    .execute(Map.of(
                            "summary",
                            Summary.of(comparisons),
                            "facts",
                            pairs(facts),
                            "contenders",
                            pairs(contenders),
                            "sections",
                            sections));
        }
    }

    private static List<Map<String, String>> pairs(Map<String, String> map) {
        return map.entrySet().stream()
                .map(entry -> Map.of("name", entry.getKey(), "value", entry.getValue()))
                .toList();
    }

    private static Map<String, Object> json(Verdict verdict) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("target", verdict.target());
        json.put("against", verdict.against());
        json.put("bound", verdict.bound());
        putFinite(json, "measured", verdict.value());
        json.put("outcome", Units.name(verdict.outcome()));
        return json;
    }

    private static Map<String, Object> json(Comparison comparison) {
        Map<String, Object> results = new LinkedHashMap<>();
        for (Result result : comparison.results()) {
            Map<String, Object> json = new LinkedHashMap<>();
            json.put("status", Units.name(result.status()));
            if (!result.note().isEmpty()) {
                json.put("note", result.note());
            }
            result.metrics().forEach((metric, value) -> json.put(metric.toString(), value));
            putFinite(json, "ratio_to_best_peer", comparison.ratioToBestPeer(result));
            results.put(result.contender().toString(), json);
        }
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("id", comparison.id());
        json.put("title", comparison.title());
        json.put("ranked_by", comparison.rankedBy().toString());
        comparison
                .bestPeer()
                .ifPresent(peer -> json.put("best_peer", peer.contender().toString()));
        json.put("results", results);
        return json;
    }

    private static void putFinite(Map<String, Object> json, String name, double value) {
        if (Double.isFinite(value)) {
            json.put(name, value);
        }
    }

    /** The log holds nanoseconds, and the percentile table microseconds. */
    private static void writeHistograms(Comparison comparison, Path directory) throws IOException {
        for (Result result : comparison.results()) {
            Histogram histogram = result.histogram();
            if (histogram == null) {
                continue;
            }
            Path base = Files.createDirectories(directory.resolve(comparison.id()))
                    .resolve(result.contender().toString());
            try (PrintStream hgrm = new PrintStream(base + ".hgrm", StandardCharsets.UTF_8);
                    PrintStream hlog = new PrintStream(base + ".hlog", StandardCharsets.UTF_8)) {
                histogram.outputPercentileDistribution(hgrm, 1e3);
                HistogramLogWriter log = new HistogramLogWriter(hlog);
                log.outputLogFormatVersion();
                log.outputLegend();
                log.outputIntervalHistogram(0, 1, histogram);
            }
        }
    }
}
