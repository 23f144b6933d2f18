#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/console.hpp"
#include "plot/axis_range.hpp"
#include "plot/figure.hpp"
#include "plot/gnuplot.hpp"

namespace clsas {
namespace {

constexpr std::size_t most_panels = 24;

std::string panel(const QuantitySeries& quantity, const AxisRange& frames) {
    std::string script = "$quantity << END\n";
    std::vector<double> values;
    std::vector<double> errors;
    for (const auto& [frame, value, error] : quantity.points) {
        values.push_back(value);
        errors.push_back(std::isfinite(error) ? error : 0);
        script += fmt::format("{} {:.12e} {:e}\n", frame, value, errors.back());
    }
    // The axis leaves room for the median error bar, so one frame with a huge error does not flatten the rest.
    std::ranges::sort(errors);
    for (const auto& point : quantity.points) {
        values.insert(values.end(), {point.value - errors[errors.size() / 2], point.value + errors[errors.size() / 2]});
    }
    return script + "END\n" + frames.commands("x") + AxisRange(values, false, 0.08).commands("y", 5) +
           fmt::format("set ylabel {}\n", gnuplot_text(quantity.name)) +
           "plot $quantity with yerrorlines pt 7 ps 0.6 lc '#0072b2'\n";
}

}  // namespace

Figure series_figure(const std::vector<QuantitySeries>& series) {
    const std::size_t count = std::min(series.size(), most_panels);
    if (count < series.size()) report_once(fmt::format("the plot of the series shows the first {} quantities", count));
    double last = 1;
    for (const QuantitySeries& quantity : series)
        last = std::max(last, static_cast<double>(quantity.points.back().frame));
    const std::size_t columns = count > 3 ? 2 : 1;
    const std::size_t rows = (count + columns - 1) / columns;

    std::string script = fmt::format(
        "unset key\nset grid lt 1 lc '#e8e8e8'\nset errorbars 0\nset pointintervalbox 0\nset lmargin 15\n"
        "set xlabel 'frame'\nset xtics {}\nset multiplot layout {},{}\n",
        std::max(round_step_below(last / 4), 1.0), rows, columns);
    for (std::size_t j = 0; j < count; ++j) script += panel(series[j], AxisRange({0, last}, false, 0.03));
    return {static_cast<int>(600 * columns), static_cast<int>(250 * rows), script + "unset multiplot\n"};
}

}  // namespace clsas
