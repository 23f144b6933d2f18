#include "plot/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "io/values.hpp"
#include "plot/gnuplot.hpp"
#include "plot/raster.hpp"

namespace clsas {
namespace {

namespace sas = clprog::sas;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

std::vector<double> residuals(const sas::DataSet& data, std::span<const double> model) {
    std::vector<double> values(data.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double error = data.error.empty() ? 1 : data.error[i];
        values[i] = error > 0 ? (data.intensity[i] - model[i]) / error : missing;
    }
    return values;
}

std::string_view residual_label(const sas::DataSet& data) {
    return data.error.empty() ? "data − model" : "(data − model) / σ";
}

// Half the range that shows this share of the residuals.
double residual_reach(std::vector<double> values, double share) {
    std::erase_if(values, [](double value) { return !std::isfinite(value) || value == 0; });
    if (values.empty()) return 1;
    for (double& value : values) value = std::abs(value);
    std::ranges::sort(values);
    return 1.1 * values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

double round_step_below(double limit) {
    const double decade = std::pow(10, std::floor(std::log10(limit)));
    if (limit > 5 * decade) return 5 * decade;
    return limit > 2 * decade ? 2 * decade : decade;
}

// An axis that shows the values: logarithmic if that is wanted and most of them are positive.
struct Scale {
    Scale(std::vector<double> values, bool want_logarithmic, double margin) {
        const auto positive = std::ranges::count_if(values, [](double value) { return value > 0; });
        logarithmic = want_logarithmic && 2 * positive > std::ssize(values);
        if (logarithmic) {
            std::erase_if(values, [](double value) { return value <= 0; });
            for (double& value : values) value = std::log10(value);
        }
        const auto [least, most] = std::ranges::minmax(values);
        const double size = logarithmic || least == 0 ? 1 : std::abs(least);
        const double pad = most - least > 1e-5 * size ? margin * (most - least) : size / 10;
        low = logarithmic ? std::pow(10, least - pad) : least - pad;
        high = logarithmic ? std::pow(10, most + pad) : most + pad;
    }

    [[nodiscard]] std::string commands(std::string_view axis) const {
        std::string text = fmt::format("set {0}range [{1:e}:{2:e}]\nset format {0} '%g'\n", axis, low, high);
        if (logarithmic) text += fmt::format("set logscale {}\n", axis);
        // A short logarithmic axis would have a single label, or none.
        if (logarithmic && high < 100 * low) text += fmt::format("set {}tics ({})\n", axis, short_range_ticks());
        return text;
    }

    bool logarithmic;
    double low;
    double high;

private:
    [[nodiscard]] std::string short_range_ticks() const {
        std::string ticks;
        const double decade = std::pow(10, std::floor(std::log10(low)));
        const auto steps = high < 10 * low ? std::vector{1.0, 1.5, 2.0, 3.0, 5.0, 7.0} : std::vector{1.0, 2.0, 5.0};
        for (const double step : steps) {
            for (const double power : {1, 10, 100}) ticks += fmt::format("{:e},", step * power * decade);
        }
        ticks.pop_back();
        return ticks;
    }
};

std::vector<double> both(std::span<const double> model, const std::vector<double>& data) {
    std::vector<double> values = data;
    values.insert(values.end(), model.begin(), model.end());
    return values;
}

// A few pixels deep in a minimum, or in the noise, would otherwise take up most of the colours.
std::vector<double> without_lowest(std::vector<double> values) {
    std::ranges::sort(values, std::greater());
    const auto positive = std::ranges::count_if(values, [](double value) { return value > 0; });
    if (2 * positive > std::ssize(values)) values.resize(static_cast<std::size_t>(positive - positive / 100));
    return values;
}

// Columns: abscissa, model, data, the two ends of its error bar, residual.
std::string curve_block(const sas::DataSet& data, std::span<const double> model, const Scale& y) {
    const auto abscissa = data.abscissa();
    const auto residual = residuals(data, model);
    std::vector<std::size_t> order(abscissa.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(abscissa[i], i); });
    std::string block = "$curve << END\n";
    for (const std::size_t i : order) {
        block += fmt::format("{:e} {:e}", abscissa[i], model[i]);
        if (data.size() > 0) {
            const double value = data.intensity[i];
            const double error = data.error.empty() ? 0 : data.error[i];
            block +=
                fmt::format(" {:e} {:e} {:e} {:e}", value, std::max(value - error, y.low), value + error, residual[i]);
        }
        block += '\n';
    }
    return block + "END\n";
}

Figure curve_figure(const std::string& title, const sas::DataSet& data, std::span<const double> model) {
    const bool sesans = std::holds_alternative<sas::SpinEcho>(data.points);
    const Scale x(data.abscissa(), !sesans, 0.02);
    const Scale y(both(model, data.intensity), !sesans, 0.05);
    const auto x_label = fmt::format("set xlabel '{}'\n", sesans ? "spin-echo length (Å)" : "q (1/Å)");
    const std::string model_line = "$curve using 1:2 with lines lw 2 lc '#d55e00' title 'model'\n";

    std::string script = curve_block(data, model, y) + x.commands("x") + y.commands("y");
    script += fmt::format("set grid lt 1 lc '#e8e8e8'\nset title {}\nset ylabel '{}'\n", gnuplot_text(title),
                          sesans ? "ln(P) / (t λ²)  (1/(Å² cm))" : "I (1/cm)");
    if (data.size() == 0) return {800, 560, script + x_label + "plot " + model_line};

    const auto hidden = y.logarithmic ? std::ranges::count_if(data.intensity, [](double i) { return i <= 0; }) : 0;
    script += "set multiplot\nset lmargin at screen 0.14\nset rmargin at screen 0.97\n";
    script +=
        "set tmargin at screen 0.93\nset bmargin at screen 0.33\nset format x ''\nset errorbars 0\nset "
        "pointintervalbox 0\n";
    script += fmt::format(
        "plot $curve using 1:3:4:5 with yerrorbars pt -1 lc '#a6cde4' notitle, "
        "$curve using 1:3 with points pt 7 ps 0.5 lc '#0072b2' title '{}', {}",
        hidden > 0 ? fmt::format("data ({} not positive, not shown)", hidden) : "data", model_line);

    const double reach = residual_reach(residuals(data, model), 1);
    script += "set tmargin at screen 0.31\nset bmargin at screen 0.10\nset format x '%g'\n" + x_label;
    script += fmt::format("unset title\nunset key\nunset logscale y\nset yrange [{:e}:{:e}]\n", -reach, reach);
    script += fmt::format("set ytics {:e}\nset ylabel '{}'\n", round_step_below(reach), residual_label(data));
    script += "set xzeroaxis lt 1 lw 2 lc '#d55e00'\nplot $curve using 1:6 with points pt 7 ps 0.5 lc '#0072b2'\n";
    return {800, 720, script + "unset multiplot\n"};
}

std::string image_panel(std::string_view title, const Raster& raster, std::span<const double> values, Interval range) {
    std::string script = "$image << END\n";
    for (std::size_t cell = 0; cell < raster.pixel.size(); ++cell) {
        const auto pixel = raster.pixel[cell];
        script += fmt::format("{:.4g}{}", pixel ? std::clamp(values[*pixel], range.low, range.high) : missing,
                              (cell + 1) % raster.x.cells == 0 ? '\n' : ' ');
    }
    return script + fmt::format(
                        "END\nset title '{}'\n"
                        "plot $image matrix using ({:e} + $1 * {:e}):({:e} + $2 * {:e}):3 with image\n",
                        title, raster.x.first, raster.x.step, raster.y.first, raster.y.step);
}

Figure pattern_figure(const std::string& title, const sas::DataSet& data, std::span<const double> model) {
    const Raster raster = rasterise(std::get<sas::Pattern>(data.points));
    const Scale colour(without_lowest(both(model, data.intensity)), true, 0);
    const int panels = data.size() > 0 ? 3 : 1;

    std::string script =
        "unset key\nset autoscale xfix\nset autoscale yfix\nset size ratio -1\nset tics out nomirror\n"
        "set xtics rotate by 45 right\nset xlabel 'qx (1/Å)'\nset ylabel 'qy (1/Å)'\n"
        "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')\n";
    script += colour.commands("cb");
    script += fmt::format("set multiplot layout 1,{} title {}\n", panels, gnuplot_text(title));
    if (data.size() > 0) script += image_panel("data (1/cm)", raster, data.intensity, {colour.low, colour.high});
    script += image_panel("model (1/cm)", raster, model, {colour.low, colour.high});
    if (data.size() > 0) {
        const auto residual = residuals(data, model);
        const double reach = residual_reach(residual, 0.995);
        script += fmt::format("unset logscale cb\nset cbtics autofreq\nset cbrange [{:e}:{:e}]\n", -reach, reach);
        script += "set palette defined (-1 '#2166ac', 0 '#eeeeee', 1 '#b2182b')\n";
        script += image_panel(residual_label(data), raster, residual, {-reach, reach});
    }
    return {panels == 1 ? 720 : 1680, panels == 1 ? 640 : 540, script + "unset multiplot\n"};
}

}  // namespace

Figure draw_figure(const std::string& title, const sas::DataSet& data, std::span<const double> model) {
    return std::holds_alternative<sas::Pattern>(data.points) ? pattern_figure(title, data, model)
                                                             : curve_figure(title, data, model);
}

}  // namespace clsas
