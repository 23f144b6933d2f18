#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/selection.hpp>
#include <limits>

#include "plot/axis_range.hpp"
#include "plot/figure.hpp"
#include "plot/gnuplot.hpp"
#include "plot/raster.hpp"

namespace clsas {
namespace {

// The values that set the colour scale. The lowest 1% are left out, or they would take up most of its range.
std::vector<double> without_lowest(const Trace& trace) {
    std::vector<double> values = trace.data.intensity;
    values.insert(values.end(), trace.model.begin(), trace.model.end());
    std::ranges::sort(values, std::greater());
    const auto positive = std::ranges::count_if(values, [](double value) { return value > 0; });
    if (2 * positive > std::ssize(values)) values.resize(static_cast<std::size_t>(positive - positive / 100));
    return values;
}

std::string image_panel(std::string_view title, const Raster& raster, std::span<const double> values,
                        clprog::sas::Range range) {
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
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

}  // namespace

Figure pattern_figure(const std::string& title, const Trace& trace) {
    const Raster raster = rasterise(std::get<clprog::sas::Pattern>(trace.data.points));
    const AxisRange colour(without_lowest(trace), true, 0);
    const int panels = trace.has_residuals() ? 3 : 1;

    std::string script =
        "unset key\nset autoscale xfix\nset autoscale yfix\nset size ratio -1\nset tics out nomirror\n"
        "set xtics rotate by 45 right\nset xlabel 'qx (1/Å)'\nset ylabel 'qy (1/Å)'\n";
    script += fmt::format("{}{}set multiplot layout 1,{} title {}\n", viridis, colour.commands("cb"), panels,
                          gnuplot_text(title));
    if (trace.has_data()) script += image_panel("data (1/cm)", raster, trace.data.intensity, {colour.low, colour.high});
    if (!trace.model.empty()) script += image_panel("model (1/cm)", raster, trace.model, {colour.low, colour.high});
    if (trace.has_residuals()) {
        const auto residuals = trace.residuals();
        const double limit = residual_limit(residuals, 0.995);
        script += fmt::format("unset logscale cb\nset cbtics autofreq\nset cbrange [{:e}:{:e}]\n", -limit, limit);
        script += "set palette defined (-1 '#2166ac', 0 '#eeeeee', 1 '#b2182b')\n";
        script += image_panel(residual_label(trace), raster, residuals, {-limit, limit});
    }
    return {panels == 1 ? 720 : 1680, panels == 1 ? 640 : 540, script + "unset multiplot\n"};
}

}  // namespace clsas
