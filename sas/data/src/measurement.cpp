#include "measurement.hpp"

#include "point_flags.hpp"
#include "text/text.hpp"
#include "units.hpp"

#include <cmath>
#include <utility>

namespace clprog::sas::data {
namespace {

using enum Quantity;
using Values = std::vector<double>;

bool any_positive(const Values& values) {
    return std::any_of(values.begin(), values.end(), [](double value) { return value > 0; });
}

void clear_if_zero(Values& values) {
    if (!any_positive(values)) values.clear();
}

/// Removes a column, which comes back empty if there is none.
Values take(Measurement& from, Quantity quantity) {
    auto node = from.columns.extract(quantity);
    return node ? std::move(node.mapped().values) : Values{};
}

/// Columns that name no unit of their own go by `usual_factor`.
void convert(Measurement& measurement, std::initializer_list<Quantity> quantities, Unit target, double usual_factor) {
    for (const Quantity quantity : quantities) {
        if (!measurement.has(quantity)) continue;
        Column& column = measurement.columns[quantity];
        const double factor = conversion(column.unit, target).value_or(usual_factor);
        for (double& value : column.values) value *= factor;
    }
}

/// Few experiments reach 3/Å, and those that reach 1/Å start well below 0.025/Å.
bool suggests_nanometres(const Measurement& measurement) {
    const bool is_pattern = measurement.has(Qx);
    double least = HUGE_VAL;
    double most = 0;
    for (const double q : measurement.columns.at(is_pattern ? Qx : Q).values) {
        if (!std::isfinite(q) || q == 0) continue;
        least = std::min(least, std::abs(q));
        most = std::max(most, std::abs(q));
    }
    return most > 3 || (most > 1 && (is_pattern || least > 0.025));
}

double q_factor(Measurement& measurement, const ReadOptions& options) {
    const std::string& unit = measurement.columns.at(measurement.has(Qx) ? Qx : Q).unit;
    if (radians_in(unit)) fail("the abscissa is an angle in ", quote(unit), "; convert it to q first");
    const auto asked = conversion(options.q_unit, per_angstrom);
    // Headings such as "q_nm" leave out the reciprocal.
    const auto named = conversion(is_one_of(fold(unit), {"a", "nm"}) ? message("1/", unit) : unit, per_angstrom);
    if (named && asked && *named != *asked) {
        measurement.notices.push_back(
            message("the file gives q in ", quote(unit), ", so the unit ", quote(options.q_unit), " is not used"));
    }
    if (named || asked) return named ? *named : *asked;

    const std::string assumed = measurement.customary_q_unit.empty() ? "1/Å" : measurement.customary_q_unit;
    if (!unit.empty() || !measurement.customary_q_unit.empty()) {
        measurement.notices.push_back(message("the unit of q is ", unit.empty() ? "not stated" : quote(unit), ", so ",
                                              assumed, " is assumed; --q-unit sets another"));
    } else if (suggests_nanometres(measurement)) {
        measurement.notices.emplace_back(
            "the unit of q is not stated, so 1/Å is assumed, but q is large for that; --q-unit 1/nm sets another, as "
            "does 1/m");
    }
    return *conversion(assumed, per_angstrom);
}

void convert_units(Measurement& measurement, const ReadOptions& options) {
    const bool is_sesans = measurement.has(SpinEchoLength);
    if (is_sesans) {
        convert(measurement, {SpinEchoLength, Wavelength}, angstrom, 1);
    } else {
        convert(measurement, {Q, Qx, Qy, Dq, SlitLength, SlitWidth, DqParallel, DqPerpendicular, DqX, DqY},
                per_angstrom, q_factor(measurement, options));
    }

    const Unit target = is_sesans ? per_square_angstrom_centimetre : per_centimetre;
    const std::string unit = measurement.columns.at(Intensity).unit;
    if (const auto factor = conversion(unit, target)) {
        convert(measurement, {Intensity, Error}, target, *factor);
    } else if (!unit.empty()) {
        measurement.notices.push_back(
            message("the intensity is in ", quote(unit), " and stays as written, so a fitted scale is not absolute"));
    }
}

/// Returns how many rows were dropped.
std::size_t drop_unusable_rows(Measurement& measurement) {
    const auto& columns = measurement.columns;
    const Values& intensity = columns.at(Intensity).values;
    const Values& x = columns.at(measurement.has(Qx) ? Qx : measurement.has(Q) ? Q : SpinEchoLength).values;
    const Values* y = measurement.has(Qx) ? &columns.at(Qy).values : nullptr;

    const std::size_t rows = intensity.size();
    std::size_t kept = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        const double distance = y != nullptr ? std::hypot(x[row], (*y)[row]) : x[row];
        if (!std::isfinite(intensity[row]) || !std::isfinite(distance) || distance == 0) continue;
        for (auto& [quantity, column] : measurement.columns) column.values[kept] = column.values[row];
        ++kept;
    }
    for (auto& [quantity, column] : measurement.columns) column.values.resize(kept);
    return rows - kept;
}

/// Sets what is negative or not finite to 0. Values that are all 0 come back empty.
Values checked_spreads(Values values, PointFlag flag, DataSet& set) {
    for (std::size_t point = 0; point < values.size(); ++point) {
        if (std::isfinite(values[point]) && values[point] >= 0) continue;
        values[point] = 0;
        set_flag(set, point, flag);
    }
    clear_if_zero(values);
    return values;
}

Values checked_widths(Values widths, DataSet& set) {
    return checked_spreads(std::move(widths), PointFlag::BadWidth, set);
}

/// The sign of q or of a spin-echo length only tells the side of the beam.
Values magnitudes(Values values, DataSet& set) {
    for (std::size_t point = 0; point < values.size(); ++point) {
        if (values[point] < 0) set_flag(set, point, PointFlag::Mirrored);
        values[point] = std::abs(values[point]);
    }
    return values;
}

Curve make_curve(Measurement& measurement, DataSet& set) {
    Values dq = take(measurement, Dq);
    Values length = take(measurement, SlitLength);
    length.resize(set.size());
    for (std::size_t point = 0; point < dq.size(); ++point) {
        if (dq[point] < 0) length[point] = -std::exchange(dq[point], 0.0);
    }
    for (double& value : length) value = std::abs(value);
    return {magnitudes(take(measurement, Q), set), checked_widths(std::move(dq), set),
            checked_widths(std::move(length), set), checked_widths(take(measurement, SlitWidth), set)};
}

Pattern make_pattern(Measurement& measurement, DataSet& set) {
    const bool is_along_axes = !measurement.has(DqParallel) && (measurement.has(DqX) || measurement.has(DqY));
    const bool is_round = !is_along_axes && !measurement.has(DqParallel) && measurement.has(Dq);
    Values first = checked_widths(take(measurement, is_along_axes ? DqX : is_round ? Dq : DqParallel), set);
    Values second = is_round ? first : checked_widths(take(measurement, is_along_axes ? DqY : DqPerpendicular), set);

    Pattern pattern{.qx = take(measurement, Qx), .qy = take(measurement, Qy)};
    if (first.empty() && second.empty()) return pattern;
    first.resize(set.size());
    second.resize(set.size());
    for (std::size_t point = 0; is_along_axes && point < set.size(); ++point) {
        // The variances along and across q; their covariance has no place in the resolution model.
        const double angle = std::atan2(pattern.qy[point], pattern.qx[point]);
        const double along_x = first[point];
        const double along_y = second[point];
        first[point] = std::hypot(along_x * std::cos(angle), along_y * std::sin(angle));
        second[point] = std::hypot(along_x * std::sin(angle), along_y * std::cos(angle));
    }
    pattern.dq_parallel = std::move(first);
    pattern.dq_perpendicular = std::move(second);
    return pattern;
}

SpinEcho make_spin_echo(Measurement& measurement, DataSet& set) {
    Values wavelength = take(measurement, Wavelength);
    for (const double value : wavelength) {
        if (!std::isfinite(value) || value <= 0) fail("a wavelength is missing or not positive");
    }
    return {magnitudes(take(measurement, SpinEchoLength), set), std::move(wavelength), measurement.acceptance};
}

/// A masked point loses its error too, for the sake of programs that weigh the points themselves.
void apply_mask(const Values& mask, DataSet& set) {
    if (!mask.empty() && std::find(mask.begin(), mask.end(), 0.0) == mask.end()) {
        // Some writers mark the points to keep.
        set.notices.emplace_back("the mask covers every point, so it is not applied");
        return;
    }
    for (std::size_t point = 0; point < mask.size(); ++point) {
        if (mask[point] == 0) continue;
        set_flag(set, point, PointFlag::Masked);
        if (!set.error.empty()) set.error[point] = 0;
    }
    clear_if_zero(set.error);
}

void flag_shadow(const Values& lit_shares, DataSet& set) {
    if (!any_positive(lit_shares)) return;  // a column that was never filled in
    for (std::size_t point = 0; point < lit_shares.size(); ++point) {
        if (lit_shares[point] >= 0 && lit_shares[point] < 0.5) set_flag(set, point, PointFlag::Shadowed);
    }
}

/// A curve is smeared by a pinhole or by a slit, so merged SANS and USANS data are parted again.
std::vector<DataSet> part_by_resolution(DataSet set) {
    auto* curve = std::get_if<Curve>(&set.points);
    if (curve == nullptr || curve->dq.empty() || set.resolution() != ResolutionKind::Slit) return {std::move(set)};

    std::vector<std::size_t> slit;
    std::vector<std::size_t> pinhole;
    for (std::size_t point = 0; point < set.size(); ++point) {
        const bool has_length = !curve->slit_length.empty() && curve->slit_length[point] > 0;
        (has_length ? slit : pinhole).push_back(point);
        if (has_length && curve->dq[point] > 0) set_flag(set, point, PointFlag::SlitAndPinhole);
    }
    if (!slit.empty() && !pinhole.empty()) {
        set.notices.emplace_back("the curve joins pinhole and slit points, which are given as two data sets");
    }

    std::vector<DataSet> parts;
    if (!pinhole.empty()) {
        Curve& part = std::get<Curve>(parts.emplace_back(set.subset(pinhole)).points);
        part.slit_length.clear();
        part.slit_width.clear();
        clear_if_zero(part.dq);
        set.dropped_rows = 0;
    }
    if (!slit.empty()) std::get<Curve>(parts.emplace_back(set.subset(slit)).points).dq.clear();
    if (parts.size() == 2 && slit[0] < pinhole[0]) std::swap(parts[0], parts[1]);
    return parts;
}

}  // namespace

std::vector<DataSet> to_data_sets(Measurement measurement, const ReadOptions& options) {
    convert_units(measurement, options);
    DataSet set{.title = printable(measurement.title)};
    set.dropped_rows = drop_unusable_rows(measurement);
    set.notices = std::move(measurement.notices);
    set.intensity = take(measurement, Intensity);
    if (set.intensity.empty()) return {};

    set.error = checked_spreads(take(measurement, Error), PointFlag::BadError, set);
    apply_mask(take(measurement, Mask), set);
    flag_shadow(take(measurement, Shadow), set);
    if (measurement.has(Qx)) {
        set.points = make_pattern(measurement, set);
    } else if (measurement.has(Q)) {
        set.points = make_curve(measurement, set);
    } else {
        set.points = make_spin_echo(measurement, set);
    }
    std::vector<DataSet> parts = part_by_resolution(std::move(set));
    for (DataSet& part : parts) add_flag_notices(part);
    return parts;
}

}  // namespace clprog::sas::data
