package io.belfry.benchmarks.scenario;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Paint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.annotations.CategoryLineAnnotation;
import org.jfree.chart.annotations.CategoryTextAnnotation;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.DefaultCategoryDataset;

/** A bar for each median, with a line for the range of its runs. */
public final class Chart {
  private static final int WIDTH = 1000;
  private static final int BAR_HEIGHT = 32;
  private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
  private static final Color OURS = new Color(0x56, 0xB4, 0xE9);
  private static final Color OTHERS = new Color(0xBB, 0xBB, 0xBB);

  private record Bar(String name, Spread figure, boolean ours) {}

  private final String title;
  private final String unit;
  private final int decimals;
  private final List<Bar> bars = new ArrayList<>();

  public Chart(String title, String unit, int decimals) {
    this.title = title;
    this.unit = unit;
    this.decimals = decimals;
  }

  /** Belfry's bars have a colour of their own. */
  public void bar(String name, Spread figure, boolean ours) {
    bars.add(new Bar(name, figure, ours));
  }

  /** Writes a PNG file. */
  public void draw(Path file) throws IOException {
    System.setProperty("java.awt.headless", "true");
    var chart = new JFreeChart(title, FONT.deriveFont(17f), plot(), false);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(8, 8, 8, 16));
    ChartUtils.saveChartAsPNG(file.toFile(), chart, WIDTH, 110 + BAR_HEIGHT * bars.size());
  }

  private CategoryPlot plot() {
    var medians = new DefaultCategoryDataset();
    bars.forEach(bar -> medians.addValue(bar.figure().median(), unit, bar.name()));
    var names = new CategoryAxis();
    names.setTickLabelFont(FONT);
    names.setMaximumCategoryLabelWidthRatio(0.45f);
    var values = new NumberAxis(unit);
    values.setLabelFont(FONT);
    double longest = bars.stream().mapToDouble(bar -> bar.figure().max()).max().orElse(0);
    // The rest is room for the figures.
    values.setRange(0, longest > 0 ? 1.45 * longest : 1);

    var plot = new CategoryPlot(medians, names, values, renderer());
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setRangeAxisLocation(AxisLocation.BOTTOM_OR_LEFT);
    plot.setOutlineVisible(false);
    plot.setRangeGridlinesVisible(false);
    for (Bar bar : bars) {
      Spread figure = bar.figure();
      plot.addAnnotation(
          new CategoryLineAnnotation(
              bar.name(), figure.min(), bar.name(), figure.max(), Color.BLACK, new BasicStroke(2)));
      var label =
          new CategoryTextAnnotation("  " + figure.format(decimals), bar.name(), figure.max());
      label.setFont(FONT);
      label.setTextAnchor(TextAnchor.CENTER_LEFT);
      plot.addAnnotation(label);
    }
    return plot;
  }

  private BarRenderer renderer() {
    var renderer =
        new BarRenderer() {
          private static final long serialVersionUID = 1L;

          @Override
          public Paint getItemPaint(int series, int bar) {
            return bars.get(bar).ours() ? OURS : OTHERS;
          }
        };
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    return renderer;
  }
}
