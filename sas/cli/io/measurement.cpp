#include "io/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/values.hpp"

namespace clsas {
namespace {

bool has_pinhole(const ResolutionOptions& options) { return options.dq || options.dq_over_q; }
bool has_slit(const ResolutionOptions& options) { return options.slit_length || options.slit_width; }

double pinhole_width(const ResolutionOptions& options, double q) {
    return options.dq ? *options.dq : *options.dq_over_q * q;
}

void apply(sas::Curve& curve, const ResolutionOptions& options) {
    if (!options.none && !has_pinhole(options) && !has_slit(options)) return;
    curve = {std::move(curve.q)};
    if (has_pinhole(options)) {
        for (const double q : curve.q) curve.dq.push_back(pinhole_width(options, q));
    }
    if (options.slit_length) curve.slit_length.assign(curve.q.size(), *options.slit_length);
    if (options.slit_width) curve.slit_width.assign(curve.q.size(), *options.slit_width);
}

void apply(sas::Pattern& pattern, const ResolutionOptions& options) {
    if (has_slit(options)) throw UsageError("a slit does not apply to a 2D pattern");
    if (!options.none && !has_pinhole(options)) return;
    pattern.dq_parallel.clear();
    for (std::size_t i = 0; has_pinhole(options) && i < pattern.qx.size(); ++i) {
        pattern.dq_parallel.push_back(pinhole_width(options, std::hypot(pattern.qx[i], pattern.qy[i])));
    }
    pattern.dq_perpendicular = pattern.dq_parallel;
}

void apply(sas::SpinEcho& echo, const ResolutionOptions& options) {
    if (has_pinhole(options) || has_slit(options)) throw UsageError("a pinhole or slit does not apply to SESANS");
    if (options.wavelength) echo.wavelength.assign(echo.length.size(), *options.wavelength);
    if (options.acceptance) echo.acceptance = *options.acceptance;
    if (options.none) echo.acceptance = sas::SpinEcho{}.acceptance;
}

}  // namespace

std::vector<std::string> reading_notices(const sas::DataSet& data) {
    auto notices = data.notices;
    if (data.dropped_rows > 0) {
        notices.push_back(fmt::format("dropped {} {} whose q or I is not finite, or whose q is 0", data.dropped_rows,
                                      data.dropped_rows == 1 ? "row" : "rows"));
    }
    return notices;
}

sas::DataSet load_measurement(const std::string& file, const DataOptions& options) {
    const auto range = parse_interval(options.q_range.empty() ? ":" : options.q_range, "--q-range");
    const auto sets = sas::read_data(file, {.q_unit = options.q_unit, .columns = options.columns});
    const std::size_t index = options.dataset.value_or(0);
    if (index >= sets.size()) {
        throw sas::DataError(
            fmt::format("{}: there is no data set {}; the file has {}, counted from 0", file, index, sets.size()));
    }
    sas::DataSet data = sets[index].within(range.low, range.high);
    if (data.size() == 0) {
        const auto [least, most] = std::ranges::minmax(sets[index].abscissa());
        throw sas::DataError(fmt::format("{}: no point lies in --q-range {}; the data run from {:g} to {:g}", file,
                                         options.q_range, least, most));
    }
    data.notices = reading_notices(data);
    if (sets.size() > 1 && !options.dataset) {
        data.notices.push_back(fmt::format("using the first of {} data sets; --dataset picks another", sets.size()));
    }
    return data;
}

void apply_resolution(sas::Points& points, const ResolutionOptions& options) {
    if ((options.wavelength || options.acceptance) && !std::holds_alternative<sas::SpinEcho>(points)) {
        throw UsageError("--wavelength and --acceptance apply only to SESANS");
    }
    std::visit([&](auto& kind) { apply(kind, options); }, points);
}

}  // namespace clsas
