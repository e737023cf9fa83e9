package io.nanowheel.bench.report;

import io.nanowheel.bench.pressure.Figure;
import io.nanowheel.bench.pressure.Load;
import io.nanowheel.bench.trial.Comparison;
import io.nanowheel.bench.trial.Contender.Role;
import io.nanowheel.bench.trial.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every load of {@code pressure} in one table, with a row for each of its figures. */
final class PressureTable {
    static final String MET = "met";
    static final String MISSED = "missed";

    private static final List<String> HEADINGS = List.of("load", "figure", "Nanowheel", "JDK", "within 2x or 10 ms");

    private PressureTable() {}

    static boolean covers(Comparison comparison) {
        return Load.withId(comparison.id()).isPresent();
    }

    static Optional<Table> of(List<Comparison> run) {
        List<Table.Row> rows = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (Comparison comparison : run) {
            Load.withId(comparison.id()).ifPresent(load -> {
                load.figures().forEach(figure -> rows.add(row(comparison, figure)));
                comparison.results().stream()
                        .filter(result -> result.status() != Result.Status.MEASURED)
                        .forEach(result -> notes.add(load + ": " + Table.note(result)));
            });
        }
        return rows.isEmpty() ? Optional.empty() : Optional.of(new Table("Under pressure", 2, HEADINGS, rows, notes));
    }

    /** A trial of ours that failed is a miss. Otherwise a row is judged only if it has both figures. */
    private static Table.Row row(Comparison comparison, Figure figure) {
        double ours = value(comparison, figure, Role.OURS);
        double jdk = value(comparison, figure, Role.PEER);
        boolean failed = comparison.results().stream()
                .anyMatch(result -> result.contender().role == Role.OURS && result.status() == Result.Status.FAILED);
        boolean judged = figure.isJudged() && (failed || !Double.isNaN(ours + jdk));
        boolean holds = figure.holds(ours, jdk);
        return new Table.Row(
                judged ? (holds ? MET : MISSED) : "",
                List.of(
                        comparison.title(),
                        figure.words,
                        Figures.text(ours),
                        Figures.text(jdk),
                        judged ? (holds ? "yes" : "NO") : ""));
    }

    private static double value(Comparison comparison, Figure figure, Role role) {
        return comparison
                .best(figure.metric, contender -> contender.role == role)
                .map(figure::in)
                .orElse(Double.NaN);
    }
}
