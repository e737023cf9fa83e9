package io.nanowheel.bench.report;

import io.nanowheel.bench.trial.Comparison;
import io.nanowheel.bench.trial.Contender;
import io.nanowheel.bench.trial.Metric;
import io.nanowheel.bench.trial.Result;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.text.DecimalFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Draws a comparison, as lateness by percentile where there are samples and as bars otherwise, or a sweep. */
final class Charts {
    private static final int WIDTH = 1000;

    /** A logarithmic axis has no zero. */
    private static final double LEAST_DRAWN = 0.01;

    private static final int[] OURS = {0x0b57d0, 0x00a3bf, 0x6f42c1, 0x6ea8fe, 0x0a2a5e, 0x7d8fa9};
    private static final int[] OTHERS = {0xd93025, 0xf29900, 0x188038, 0x8d5524, 0xe065b0, 0x9aa000, 0x555555, 0x000000
    };

    private Charts() {}

    /** There is no chart without samples, or else two figures to compare that are not both zero. */
    static Optional<Chart<?, ?>> of(Comparison comparison) {
        if (comparison.results().stream().anyMatch(result -> result.histogram() != null)) {
            return Optional.of(styled(percentiles(comparison), comparison.title()));
        }
        List<Result> measured = comparison.results().stream()
                .filter(result -> result.metrics().containsKey(comparison.rankedBy()))
                .toList();
        return measured.size() > 1 && measured.stream().anyMatch(result -> result.get(comparison.rankedBy()) > 0)
                ? Optional.of(styled(bars(measured, comparison.rankedBy()), comparison.title()))
                : Optional.empty();
    }

    static Chart<?, ?> of(Sweep sweep) {
        XYChart chart = lines(sweep.setting(), sweep.metric().heading);
        chart.getStyler().setXAxisLogarithmic(true).setXAxisDecimalPattern("#,##0");
        for (Contender contender : sweep.contenders()) {
            Map<Integer, Double> points = sweep.points(contender);
            addLine(chart, sweep.contenders(), contender, List.copyOf(points.keySet()), List.copyOf(points.values()))
                    .setMarker(SeriesMarkers.CIRCLE);
        }
        return styled(chart, sweep.title());
    }

    private static Chart<?, ?> styled(Chart<? extends AxesChartStyler, ?> chart, String title) {
        chart.setTitle(title);
        Font font = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
        chart.getStyler()
                .setAxisTickLabelsFont(font)
                .setAxisTitleFont(font)
                .setPlotGridLinesColor(new Color(0xe0e0e0))
                .setYAxisDecimalPattern("#,##0.##")
                .setChartTitleFont(font.deriveFont(Font.BOLD, 14))
                .setLegendFont(font)
                .setLegendBorderColor(Color.WHITE)
                .setChartBackgroundColor(Color.WHITE);
        return chart;
    }

    private static XYChart lines(String xTitle, String yTitle) {
        XYChart chart = new XYChart(WIDTH, 460);
        chart.setXAxisTitle(xTitle);
        chart.setYAxisTitle(yTitle + " (lower is better)");
        chart.getStyler().setYAxisLogarithmic(true).setMarkerSize(7);
        return chart;
    }

    /** Ours are drawn in blues and the others in warm colours, each by its place among those that are drawn. */
    private static XYSeries addLine(
            XYChart chart, List<Contender> drawn, Contender contender, List<? extends Number> x, List<Double> y) {
        boolean ours = contender.role == Contender.Role.OURS;
        int place = drawn.stream()
                .filter(other -> ours == (other.role == Contender.Role.OURS))
                .toList()
                .indexOf(contender);
        Color color = new Color(ours ? OURS[place % OURS.length] : OTHERS[place % OTHERS.length]);
        XYSeries series = chart.addSeries(
                contender.label,
                x,
                y.stream().map(value -> Math.max(LEAST_DRAWN, value)).toList());
        series.setMarkerColor(color)
                .setLineColor(color)
                .setLineStyle(new BasicStroke(
                        contender == Contender.NANOWHEEL ? 3.5f : 1.6f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        return series;
    }

    /** The axis has p0, p50, p90, p99 and so on at 0, 1, 2, 3. Between two, the share of later samples falls evenly. */
    static double percentile(double position) {
        double later = position <= 1
                ? Math.pow(2, -position)
                : position <= 2 ? Math.pow(5, 1 - position) / 2 : Math.pow(10, 1 - position);
        return 100 - 100 * later;
    }

    private static XYChart percentiles(Comparison comparison) {
        XYChart chart = lines("percentile", "microseconds late");
        chart.getStyler()
                .setXAxisTickMarkSpacingHint(120)
                .setxAxisTickLabelsFormattingFunction(position ->
                        position % 1 == 0 ? new DecimalFormat("'p'0.##").format(percentile(position)) : " ");
        List<Contender> drawn =
                comparison.results().stream().map(Result::contender).toList();
        for (Result result : comparison.results()) {
            Histogram histogram = result.histogram();
            if (histogram == null) {
                continue;
            }
            List<Double> x = new ArrayList<>();
            List<Double> y = new ArrayList<>();
            double last = 1 + Math.min(4, Math.log10((double) histogram.getTotalCount() + 10));
            // Uneven steps, because the library labels even ones at the steps and not at round numbers.
            for (int step = 0; step <= 200; step++) {
                double position = last * Math.pow(step / 200.0, 1.1);
                x.add(position);
                y.add(histogram.getValueAtPercentile(percentile(position)) / 1e3);
            }
            addLine(chart, drawn, result.contender(), x, y).setMarker(SeriesMarkers.NONE);
        }
        return chart;
    }

    private static CategoryChart bars(List<Result> results, Metric rankedBy) {
        CategoryChart chart = new CategoryChart(WIDTH, 380);
        chart.setYAxisTitle("lower is better");
        chart.getStyler()
                .setAvailableSpaceFill(0.7)
                .setYAxisMin(0.0)
                .setXAxisLabelRotation(results.size() > 4 ? 25 : 0)
                .setPlotGridVerticalLinesVisible(false);
        List<String> names =
                results.stream().map(result -> result.contender().label).toList();
        for (Metric metric : rankedBy == Metric.WALL_NS ? List.of(rankedBy, Metric.CPU_NS) : List.of(rankedBy)) {
            chart.addSeries(
                            metric.heading,
                            names,
                            results.stream().map(result -> result.get(metric)).toList())
                    .setFillColor(new Color(metric == rankedBy ? OURS[0] : OTHERS[1]));
        }
        return chart;
    }
}
