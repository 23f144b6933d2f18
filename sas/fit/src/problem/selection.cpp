#include <algorithm>
#include <array>
#include <clprog/sas/error.hpp>
#include <clprog/sas/selection.hpp>
#include <cmath>
#include <numbers>

namespace clprog::sas {
namespace {

bool keeps_pixel(const Selection& selection, double qx, double qy) {
    const auto in_box = [&](const Box& box) { return box.qx.contains(qx) && box.qy.contains(qy); };
    const auto in_sector = [&](const Sector& sector) {
        const double angle = std::atan2(qy, qx) * 180 / std::numbers::pi;
        return std::abs(std::remainder(angle - sector.angle, 180)) <= sector.half_width;
    };
    if (std::ranges::any_of(selection.exclude_boxes, in_box)) return false;
    if (selection.sectors.empty() && selection.boxes.empty()) return true;
    return std::ranges::any_of(selection.sectors, in_sector) || std::ranges::any_of(selection.boxes, in_box);
}

bool has_pinhole(const ResolutionOverride& resolution) { return resolution.dq || resolution.dq_over_q; }
bool has_slit(const ResolutionOverride& resolution) { return resolution.slit_length || resolution.slit_width; }
bool has_profile(const ResolutionOverride& resolution) {
    return resolution.resolution_profile || resolution.length_profile;
}

double pinhole_width(const ResolutionOverride& resolution, double q) {
    return resolution.dq ? *resolution.dq : *resolution.dq_over_q * q;
}

void replace(Curve& curve, const ResolutionOverride& resolution) {
    if (resolution.sample_thickness && resolution.wavelength) {
        curve.multiple_scattering = {*resolution.sample_thickness, *resolution.wavelength,
                                     resolution.transmission.value_or(MultipleScattering{}.transmission)};
    } else if (resolution.sample_thickness || resolution.wavelength || resolution.transmission) {
        throw InputError(
            "multiple scattering needs both the sample's thickness and the wavelength; a wavelength alone applies only "
            "to SESANS");
    }
    if (!resolution.none && !has_pinhole(resolution) && !has_slit(resolution) && !has_profile(resolution)) return;
    if (resolution.profile_in_dq && std::ranges::none_of(curve.dq, [](double dq) { return dq > 0; })) {
        throw InputError("the profile is to be in units of dq, but the data have no dq");
    }
    // A profile in units of dq reshapes only the pinholes, so the slit points of a merged curve keep their slit.
    if (!resolution.profile_in_dq) curve.dq.clear();
    if (!resolution.profile_in_dq || resolution.length_profile) curve.slit_length.clear();
    curve.slit_width.clear();
    curve.resolution_profile.clear();
    curve.length_profile.clear();
    if (resolution.resolution_profile) curve.resolution_profile = {*resolution.resolution_profile};
    if (resolution.length_profile) curve.length_profile = {*resolution.length_profile};
    if (has_pinhole(resolution)) {
        for (const double q : curve.q) curve.dq.push_back(pinhole_width(resolution, q));
    }
    if (resolution.slit_length) curve.slit_length.assign(curve.q.size(), *resolution.slit_length);
    if (resolution.slit_width) curve.slit_width.assign(curve.q.size(), *resolution.slit_width);
}

void replace(Pattern& pattern, const ResolutionOverride& resolution) {
    if (has_slit(resolution)) throw InputError("a slit does not apply to a 2D pattern");
    if (resolution.wavelength) throw InputError("a wavelength applies only to SESANS and to curves");
    if (!resolution.none && !has_pinhole(resolution)) return;
    pattern.dq_parallel.clear();
    for (std::size_t i = 0; has_pinhole(resolution) && i < pattern.qx.size(); ++i) {
        pattern.dq_parallel.push_back(pinhole_width(resolution, std::hypot(pattern.qx[i], pattern.qy.at(i))));
    }
    pattern.dq_perpendicular = pattern.dq_parallel;
}

void replace(SpinEcho& echo, const ResolutionOverride& resolution) {
    if (has_pinhole(resolution) || has_slit(resolution)) throw InputError("a pinhole or slit does not apply to SESANS");
    if (resolution.wavelength) echo.wavelength.assign(echo.length.size(), *resolution.wavelength);
    if (resolution.acceptance) echo.acceptance = *resolution.acceptance;
    if (resolution.none) echo.acceptance = SpinEcho{}.acceptance;
}

}  // namespace

DataSet select(const DataSet& data, const Selection& selection) {
    const auto* pattern = std::get_if<Pattern>(&data.points);
    if (pattern == nullptr && selection.sectors.size() + selection.boxes.size() + selection.exclude_boxes.size() > 0) {
        throw InputError("sectors and boxes apply only to a 2D pattern");
    }
    const std::vector<double> q = data.abscissa();
    if (q.size() != data.size()) throw InputError("the data have more or fewer intensities than points");
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < q.size(); ++i) {
        const auto holds_point = [&](const Range& range) { return range.contains(q[i]); };
        // A q that is NaN stays, so that the evaluator names it.
        if (q[i] < selection.q_range.low || q[i] > selection.q_range.high) continue;
        if (std::ranges::any_of(selection.exclude, holds_point)) continue;
        if (pattern == nullptr || keeps_pixel(selection, pattern->qx[i], pattern->qy[i])) kept.push_back(i);
    }
    return data.subset(kept);
}

void override_resolution(Points& points, const ResolutionOverride& resolution) {
    const std::array kinds{resolution.none, resolution.dq.has_value(), resolution.dq_over_q.has_value(),
                           has_slit(resolution)};
    if (std::ranges::count(kinds, true) > 1) throw InputError("give only one of dq, dq_over_q, a slit and none");
    if (resolution.none && has_profile(resolution)) throw InputError("give only one of a profile and none");
    if (resolution.profile_in_dq && (!resolution.resolution_profile || has_pinhole(resolution))) {
        throw InputError("profile_in_dq needs a resolution profile, and takes the place of dq and dq_over_q");
    }
    if (resolution.acceptance && !std::holds_alternative<SpinEcho>(points)) {
        throw InputError("an acceptance applies only to SESANS");
    }
    if (!std::holds_alternative<Curve>(points)) {
        if (has_profile(resolution)) throw InputError("a resolution profile applies only to a 1D curve");
        if (resolution.sample_thickness || resolution.transmission) {
            throw InputError("multiple scattering applies only to a 1D curve");
        }
    }
    std::visit([&](auto& kind) { replace(kind, resolution); }, points);
}

}  // namespace clprog::sas
