package io.belfry.benchmarks.reliability;

import io.belfry.benchmarks.evidence.Evidence;
import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.workload.Workload;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.LogarithmicAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.plot.CombinedDomainXYPlot;
import org.jfree.chart.plot.IntervalMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.Layer;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Draws how late the probes reached their consumer, above a lane for each kind of fault. */
public final class LatenessChart {
  private static final int WIDTH = 1600;
  private static final int LATENESS_HEIGHT = 420;
  private static final int LANE_HEIGHT = 17;
  private static final Color WORST = new Color(0xD5, 0x5E, 0x00);
  private static final Color MEDIAN = new Color(0x00, 0x72, 0xB2);
  private static final Color FAULT = new Color(0x44, 0x44, 0x44);
  private static final Color SHADE = new Color(0xEE, 0xEE, 0xEE);

  private final List<Fault> faults;
  private final NavigableMap<Long, List<Long>> bySecond = new TreeMap<>();

  private LatenessChart(Evidence evidence) {
    faults = evidence.faults();
    for (var dossier : evidence.dossiers()) {
      if (dossier.name().startsWith(Workload.PROBE)) {
        for (Firing firing : dossier.firings()) {
          bySecond
              .computeIfAbsent(firing.due() / 1000, second -> new ArrayList<>())
              .add(firing.seen() - firing.due());
        }
      }
    }
  }

  /** Writes a PNG file. */
  public static void draw(Evidence evidence, Path file) throws IOException {
    System.setProperty("java.awt.headless", "true");
    new LatenessChart(evidence).draw(file);
  }

  private void draw(Path file) throws IOException {
    var time = new NumberAxis("Due time, in minutes from the start");
    time.setRange(0, minutes(1000 * (bySecond.lastKey() + 1)));
    List<String> kinds = faults.stream().map(Fault::kind).distinct().sorted().toList();
    int lanesHeight = LANE_HEIGHT * (kinds.size() + 1);
    var plot = new CombinedDomainXYPlot(time);
    plot.add(lateness(), LATENESS_HEIGHT);
    if (!kinds.isEmpty()) {
      plot.add(lanes(kinds), lanesHeight);
    }
    String title = "Lateness at a read_committed consumer, through " + faults.size() + " faults";
    var chart = new JFreeChart(title, new Font(Font.SANS_SERIF, Font.PLAIN, 18), plot, true);
    chart.setBackgroundPaint(Color.WHITE);
    ChartUtils.saveChartAsPNG(file.toFile(), chart, WIDTH, LATENESS_HEIGHT + lanesHeight + 110);
  }

  private XYPlot lateness() {
    var worst = new XYSeries("Worst of each second");
    var median = new XYSeries("Median");
    bySecond.forEach(
        (second, delays) -> {
          Collections.sort(delays);
          // A skewed clock can make them negative, which the axis cannot show.
          worst.add(minutes(1000 * second), Math.max(1.0, (double) delays.get(delays.size() - 1)));
          median.add(minutes(1000 * second), Math.max(1.0, (double) delays.get(delays.size() / 2)));
        });
    var series = new XYSeriesCollection(worst);
    series.addSeries(median);
    var lines = new XYLineAndShapeRenderer(true, false);
    lines.setSeriesPaint(0, WORST);
    lines.setSeriesPaint(1, MEDIAN);
    var plot = new XYPlot(series, null, new LogarithmicAxis("Milliseconds late"), lines);
    for (Fault fault : faults) {
      var span = new IntervalMarker(minutes(fault.from()), minutes(fault.to()), SHADE);
      span.setOutlinePaint(null);
      plot.addDomainMarker(span, Layer.BACKGROUND);
    }
    return plot;
  }

  private XYPlot lanes(List<String> kinds) {
    var names = new SymbolAxis(null, kinds.toArray(String[]::new));
    names.setRange(-0.5, kinds.size() - 0.5);
    names.setInverted(true);
    var bars = new XYSeries("Faults", false);
    for (Fault fault : faults) {
      int lane = kinds.indexOf(fault.kind());
      bars.add(minutes(fault.from()), lane);
      bars.add(minutes(fault.to()), lane);
      bars.add(minutes(fault.to()), null);
    }
    var lines = new XYLineAndShapeRenderer(true, false);
    lines.setSeriesPaint(0, FAULT);
    lines.setSeriesStroke(
        0, new BasicStroke(LANE_HEIGHT * 0.6f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL));
    var plot = new XYPlot(new XYSeriesCollection(bars), null, names, lines);
    plot.setRangeGridlinesVisible(false);
    return plot;
  }

  private double minutes(long millis) {
    return (millis - 1000 * bySecond.firstKey()) / 60_000.0;
  }
}
