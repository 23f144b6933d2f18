#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "io/console.hpp"
#include "plot/axis_range.hpp"
#include "plot/figure.hpp"
#include "plot/gnuplot.hpp"

namespace clsas {
namespace {

constexpr std::size_t most_quantities = 12;
constexpr std::size_t bars = 40;
constexpr std::size_t cells = 64;  // on a side

// In pixels.
constexpr double left_margin = 120;
constexpr double bottom_margin = 105;
constexpr double top_margin = 45;
constexpr double right_margin = 20;
constexpr double gap = 8;

// Leaves out the outer 0.1% at each end, since a few outliers would squeeze all the other samples into one bar.
AxisRange range_of(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    std::ranges::sort(values);
    const auto trimmed = std::ssize(values) / 1000;
    return {{values.begin() + trimmed, values.end() - trimmed}, false, 0.06};
}

std::optional<std::size_t> bin_of(double value, const AxisRange& range, std::size_t bins) {
    const double place = (value - range.low) / (range.high - range.low);
    if (!(place >= 0 && place < 1)) return std::nullopt;
    return static_cast<std::size_t>(place * static_cast<double>(bins));
}

double bin_width(const AxisRange& range, std::size_t bins) {
    return (range.high - range.low) / static_cast<double>(bins);
}

std::string histogram(const std::vector<double>& values, const AxisRange& range) {
    std::vector<double> counts(bars);
    for (const double value : values) {
        if (const auto bin = bin_of(value, range, bars)) counts[*bin] += 1;
    }
    std::string script = "$bars << END\n";
    for (std::size_t i = 0; i < bars; ++i) {
        script +=
            fmt::format("{:.12e} {}\n", range.low + (static_cast<double>(i) + 0.5) * bin_width(range, bars), counts[i]);
    }
    return script +
           fmt::format("END\nunset ytics\nunset ylabel\nset yrange [0:{}]\n", 1.1 * std::ranges::max(counts) + 1) +
           "plot $bars with boxes fs solid 1 lc '#0072b2'\n";
}

// Each sample is spread over the cells around its own, so that the regions have smooth edges.
std::vector<double> density(const std::vector<double>& xs, const AxisRange& x, const std::vector<double>& ys,
                            const AxisRange& y) {
    std::vector<double> sums(cells * cells);
    for (std::size_t i = 0; i < xs.size(); ++i) {
        const auto column = bin_of(xs[i], x, cells);
        const auto row = bin_of(ys[i], y, cells);
        if (!column || !row) continue;
        for (std::size_t r = std::max(*row, std::size_t{1}) - 1; r < std::min(*row + 2, cells); ++r) {
            for (std::size_t c = std::max(*column, std::size_t{1}) - 1; c < std::min(*column + 2, cells); ++c) {
                sums[r * cells + c] += (r == *row ? 2 : 1) * (c == *column ? 2 : 1);
            }
        }
    }
    return sums;
}

// The density whose contour encloses this share of the samples.
double level_holding(std::vector<double> sums, double share) {
    std::ranges::sort(sums, std::greater());
    double left = share * std::reduce(sums.begin(), sums.end());
    return std::max(*std::find_if(sums.begin(), sums.end() - 1, [&](double sum) { return (left -= sum) <= 0; }), 1.0);
}

std::string regions(const std::vector<double>& sums, const AxisRange& x, const AxisRange& y) {
    const double inner = level_holding(sums, 0.68);
    const double outer = level_holding(sums, 0.95);
    std::string script = "$regions << END\n";
    for (std::size_t i = 0; i < sums.size(); ++i) {
        script += sums[i] >= inner ? '2' : sums[i] >= outer ? '1' : '0';
        script += (i + 1) % cells == 0 ? '\n' : ' ';
    }
    return script + fmt::format(
                        "END\nplot $regions matrix using ({:.12e} + ($1 + 0.5) * {:.12e}):({:.12e} + ($2 + 0.5) * "
                        "{:.12e}):3 with image\n",
                        x.low, bin_width(x, cells), y.low, bin_width(y, cells));
}

// Only the panels at the edge of the figure get labels.
std::string axis_commands(std::string_view axis, const AxisRange& range, const std::string& name, bool at_edge) {
    return range.commands(axis, 4) + (at_edge ? fmt::format("set {}label {}\n", axis, gnuplot_text(name))
                                              : fmt::format("unset {0}label\nset format {0} ''\n", axis));
}

}  // namespace

Figure corner_figure(const std::string& title, const Columns& samples) {
    const std::size_t count = std::min(samples.size(), most_quantities);
    if (count < samples.size()) report_once(fmt::format("the corner plot shows the first {} quantities", count));
    std::vector<AxisRange> ranges;
    ranges.reserve(count);
    for (std::size_t j = 0; j < count; ++j) ranges.push_back(range_of(samples[j].values));
    const double side = std::max(150.0, 500 / static_cast<double>(count));
    const double width = left_margin + side * static_cast<double>(count) + right_margin;
    const double height = bottom_margin + side * static_cast<double>(count) + top_margin;

    std::string script =
        "unset key\nunset colorbox\nset cbrange [0:2]\nset palette defined (0 'white', 1 '#a6cde4', 2 '#0072b2')\n";
    script += fmt::format("set multiplot title {}\n", gnuplot_text(title + ": 68% and 95% regions"));
    for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t column = 0; column <= row; ++column) {
            const double left = left_margin + side * static_cast<double>(column);
            const double bottom = bottom_margin + side * static_cast<double>(count - 1 - row);
            script += fmt::format("set lmargin at screen {}\nset rmargin at screen {}\n", left / width,
                                  (left + side - gap) / width);
            script += fmt::format("set bmargin at screen {}\nset tmargin at screen {}\n", bottom / height,
                                  (bottom + side - gap) / height);
            script += axis_commands("x", ranges[column], samples[column].name, row + 1 == count);
            script += axis_commands("y", ranges[row], samples[row].name, column == 0);
            script += "set tics front nomirror scale 0.5\nset xtics rotate by 45 right\n";
            script += row == column
                          ? histogram(samples[row].values, ranges[row])
                          : regions(density(samples[column].values, ranges[column], samples[row].values, ranges[row]),
                                    ranges[column], ranges[row]);
        }
    }
    return {static_cast<int>(width), static_cast<int>(height), script + "unset multiplot\n"};
}

}  // namespace clsas
