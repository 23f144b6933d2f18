// An orientation law is planned as a jitter: in the latitude and the longitude of the axis, and in the spin about it.
#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <numbers>

#include "layout.hpp"
#include "limits.hpp"
#include "plan/component_plan.hpp"
#include "quadrature/orientation_law.hpp"
#include "quadrature/polar_rules.hpp"

namespace clprog::sas::detail {
namespace {

using std::numbers::pi;

constexpr double lowest_level_degree = 12;
constexpr double level_ratio = 1.3;

void check_law(const Subject& subject, OrientationType type, double kappa) {
    const std::string& prefix = subject.component.prefix;
    if (type == OrientationType::Jitter) {
        if (kappa == 0) return;
        throw InputError(fmt::format("{0}orientation_kappa needs {0}orientation_type=maier_saupe or onsager", prefix));
    }
    if (!subject.inputs.pattern) {
        throw InputError(
            fmt::format("{}orientation_type is for 2D patterns; a curve is the average over all orientations", prefix));
    }
    for (const std::size_t angle : subject.model.angles) {
        if (subject.dispersity(angle) == nullptr) continue;
        throw InputError(fmt::format("{0}orientation_type takes the place of jitter, so leave out {0}{1}_pd", prefix,
                                     subject.model.entries[angle].info.name));
    }
    const double least = type == OrientationType::Onsager ? 0 : -limits::kappa;
    if (kappa < least || kappa > limits::kappa) {
        throw InputError(fmt::format("{}orientation_kappa = {} is outside the limits of its law, {} to {}", prefix,
                                     kappa, least, limits::kappa));
    }
}

}  // namespace

void plan_orientation_law(const Subject& subject, ComponentPlan& plan) {
    if (!subject.component.orientation) return;
    const std::size_t kappa = *subject.component.orientation + 1;
    const auto type = static_cast<OrientationType>(static_cast<int>(subject.set[kappa - 1]));
    check_law(subject, type, subject.set[kappa]);
    if (type == OrientationType::Jitter) return;

    DirectionPlan& directions = plan.directions;
    const double oversampling = subject.model.bounded ? 1 : subject.oversampling();
    if (!(oversampling * directions.degree <= limits::polar_order)) {
        throw InputError(fmt::format("{} is too large for an orientation law to reach q = {:.3g}",
                                     subject.model.info.name, subject.coverage.largest_q));
    }
    // The law's tail is followed further, since a narrow ridge of F² there can outweigh the rest by the degree to the
    // fourth.
    const OrientationLaw law(
        type == OrientationType::Onsager ? OrientationLaw::Kind::Onsager : OrientationLaw::Kind::MaierSaupe,
        subject.set[kappa], subject.inputs.e_folds() + 4 * std::log(directions.degree));
    const double margin = harmonic_margin(subject.inputs.tolerance);
    std::array<RuleFamily, 3> families;
    for (double served = directions.degree; families[0].levels.empty() || served > lowest_level_degree;) {
        const double degree = oversampling * served;
        Rule latitudes = law.latitudes(degree);
        const double widest = std::cos(std::ranges::min(latitudes).x);
        const double around = std::min(degree, sas_wave_degree(degree * widest, margin));
        const double spins = (degree + directions.azimuth_phase) / (2 * directions.mirrors);
        families[0].levels.push_back({served, 0, std::move(latitudes)});
        families[1].levels.push_back({served, 0, midpoint_rule(2 * pi, around + 1)});
        families[2].levels.push_back({served, 0, midpoint_rule(pi / directions.mirrors, spins + 1)});
        served /= level_ratio;
    }
    for (std::size_t angle = 0; angle < subject.model.angles.size(); ++angle) {
        std::ranges::reverse(families[angle].levels);
        (angle < 2 ? directions.rings : directions.nodes) *= static_cast<double>(families[angle].longest().size());
        // The nodes are in radians. Only the first rule is marked continuous, so that refinement counts the three as
        // one.
        directions.jitter[angle] = {.parameter = kappa,
                                    .width = 180 / pi,
                                    .recipe = {.kind = angle == 0 ? Recipe::Kind::Continuous : Recipe::Kind::Table},
                                    .family = std::make_shared<const RuleFamily>(std::move(families[angle]))};
    }
    directions.order_parameter = law.order_parameter();
}

}  // namespace clprog::sas::detail
