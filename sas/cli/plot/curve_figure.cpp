#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "plot/axis_range.hpp"
#include "plot/figure.hpp"
#include "plot/gnuplot.hpp"

namespace clsas {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t most_in_key = 12;

// A point is drawn at (q^x_power, I q^y_power).
struct Mapping {
    double x_power;
    double y_power;
    bool log_x;
    bool log_y;
    std::string_view x_label;
    std::string_view y_label;
};

Mapping mapping_of(Axes axes, const Trace& first) {
    if (std::holds_alternative<clprog::sas::SpinEcho>(first.data.points)) {
        return {1, 0, false, false, "spin-echo length (Å)", "ln(P) / (t λ²)  (1/(Å² cm))"};
    }
    switch (axes) {
        case Axes::Linear:
            return {1, 0, false, false, "q (1/Å)", "I (1/cm)"};
        case Axes::Guinier:
            return {2, 0, false, true, "q² (1/Å²)", "I (1/cm)"};
        case Axes::Kratky:
            return {1, 2, false, false, "q (1/Å)", "q² I (1/(Å² cm))"};
        case Axes::Porod:
            return {1, 4, true, false, "q (1/Å)", "q⁴ I (1/(Å⁴ cm))"};
        case Axes::Log:
            break;
    }
    return {1, 0, true, true, "q (1/Å)", "I (1/cm)"};
}

// A member is `missing` if the trace does not have that quantity.
struct Point {
    double x, model, data, error, residual, low, high;
};

std::vector<Point> plotted_points(const Trace& trace, const Mapping& mapping) {
    const auto abscissa = trace.data.abscissa();
    const auto residuals = trace.residuals();
    std::vector<Point> points;
    for (std::size_t i = 0; i < abscissa.size(); ++i) {
        const auto at = [&](const std::vector<double>& values) {
            return values.empty() ? missing : values[i] * std::pow(abscissa[i], mapping.y_power);
        };
        points.push_back({std::pow(abscissa[i], mapping.x_power), at(trace.model), at(trace.data.intensity),
                          trace.data.error.empty() ? 0 : at(trace.data.error),
                          residuals.empty() ? missing : residuals[i], at(trace.low), at(trace.high)});
    }
    std::ranges::stable_sort(points, {}, &Point::x);
    return points;
}

// Columns: 1 abscissa, 2 model, 3 data, 4 and 5 its error bar, 6 residual, 7 and 8 the band.
std::string data_block(std::size_t index, const std::vector<Point>& points, const AxisRange& y) {
    std::string block = fmt::format("$curve{} << END\n", index);
    for (const Point& p : points) {
        block += fmt::format("{:e} {:e} {:e} {:e} {:e} {:e} {:e} {:e}\n", p.x, p.model, p.data,
                             std::max(p.data - p.error, y.low), p.data + p.error, p.residual, std::max(p.low, y.low),
                             p.high);
    }
    return block + "END\n";
}

// Okabe and Ito's colours, which the colour-blind can tell apart, or for a long series a gradient.
std::string colour_of(std::size_t index, std::size_t count) {
    constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"};
    if (count <= colours.size()) return fmt::format("'{}'", colours[index]);
    return fmt::format("palette frac {:.3f}", static_cast<double>(index) / static_cast<double>(count - 1));
}

class CurveFigure {
public:
    CurveFigure(std::span<const Trace> traces, Axes axes)
        : traces_(traces), mapping_(mapping_of(axes, traces.front())) {
        for (const Trace& trace : traces) points_.push_back(plotted_points(trace, mapping_));
    }

    [[nodiscard]] Figure draw(const std::string& title) const {
        const AxisRange x(all({&Point::x}), mapping_.log_x, 0.02);
        const AxisRange y(all({&Point::model, &Point::data}), mapping_.log_y, 0.05);
        std::string script;
        for (std::size_t k = 0; k < traces_.size(); ++k) script += data_block(k, points_[k], y);
        script += x.commands("x") + y.commands("y") + fmt::format("{}unset colorbox\n", viridis);
        script += fmt::format("set grid lt 1 lc '#e8e8e8'\nset title {}\nset ylabel '{}'\n", gnuplot_text(title),
                              mapping_.y_label);
        script += "set errorbars 0\nset pointintervalbox 0\n";
        const auto x_label = fmt::format("set xlabel '{}'\n", mapping_.x_label);
        if (!traces_.front().has_residuals()) return {800, 560, script + x_label + main_plot(y)};

        script += "set multiplot\nset lmargin at screen 0.14\nset rmargin at screen 0.97\n";
        script += "set tmargin at screen 0.93\nset bmargin at screen 0.33\nset format x ''\n" + main_plot(y);
        script += "set tmargin at screen 0.31\nset bmargin at screen 0.10\nset format x '%g'\n" + x_label;
        return {800, 720, script + residual_plot() + "unset multiplot\n"};
    }

private:
    [[nodiscard]] std::vector<double> all(std::initializer_list<double Point::*> members) const {
        std::vector<double> values;
        for (const auto& points : points_) {
            for (const auto member : members) std::ranges::transform(points, std::back_inserter(values), member);
        }
        return values;
    }

    [[nodiscard]] std::string key_entry(std::size_t k, const AxisRange& y) const {
        const std::size_t count = traces_.size();
        if (k % ((count - 1) / most_in_key + 1) != 0) return "notitle";
        const auto hidden =
            std::ranges::count_if(points_[k], [&](const Point& p) { return y.logarithmic && p.data <= 0; });
        return "title " + gnuplot_text((count > 1 ? traces_[k].name : "data") +
                                       (hidden > 0 ? fmt::format(" ({} not positive, not shown)", hidden) : ""));
    }

    // Bands are drawn first, then the data, and the models on top.
    [[nodiscard]] std::string main_plot(const AxisRange& y) const {
        const bool alone = traces_.size() == 1;
        std::vector<std::string> bands, data, models;
        for (std::size_t k = 0; k < traces_.size(); ++k) {
            const std::string colour = colour_of(k, traces_.size());
            if (!traces_[k].low.empty()) {
                bands.push_back(fmt::format(
                    "$curve{} using 1:7:8 with filledcurves fs transparent solid 0.4 noborder lc {} notitle", k,
                    alone ? "'#d55e00'" : colour));
            }
            if (traces_[k].has_data()) {
                bands.push_back(fmt::format("$curve{} using 1:3:4:5 with yerrorbars pt -1 lc '#c8d0d6' notitle", k));
                data.push_back(
                    fmt::format("$curve{} using 1:3 with points pt 7 ps 0.5 lc {} {}", k, colour, key_entry(k, y)));
            }
            if (!traces_[k].model.empty()) {
                models.push_back(fmt::format("$curve{} using 1:2 with lines {}", k,
                                             alone ? "lw 2 lc '#d55e00' title 'model'" : "lw 1.2 lc 'black' notitle"));
            }
        }
        bands.insert(bands.end(), data.begin(), data.end());
        bands.insert(bands.end(), models.begin(), models.end());
        return fmt::format("plot {}\n", fmt::join(bands, ", "));
    }

    [[nodiscard]] std::string residual_plot() const {
        const double limit = residual_limit(all({&Point::residual}), 1);
        std::vector<std::string> plots;
        plots.reserve(traces_.size());
        for (std::size_t k = 0; k < traces_.size(); ++k) {
            plots.push_back(
                fmt::format("$curve{} using 1:6 with points pt 7 ps 0.5 lc {}", k, colour_of(k, traces_.size())));
        }
        return fmt::format(
            "unset title\nunset key\nunset logscale y\nset yrange [{:e}:{:e}]\nset ytics {:e}\nset ylabel '{}'\n"
            "set xzeroaxis lt 1 lw 2 lc '{}'\nplot {}\n",
            -limit, limit, round_step_below(limit), residual_label(traces_.front()),
            traces_.size() == 1 ? "#d55e00" : "black", fmt::join(plots, ", "));
    }

    std::span<const Trace> traces_;
    Mapping mapping_;
    std::vector<std::vector<Point>> points_;
};

}  // namespace

Figure curve_figure(const std::string& title, std::span<const Trace> traces, Axes axes) {
    return CurveFigure(traces, axes).draw(title);
}

}  // namespace clsas
