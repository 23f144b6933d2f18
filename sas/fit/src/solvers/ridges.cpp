// Profiles the cost along a variable: it moves a stride at a time, and the others descend to suit it.
#include "solvers/ridges.hpp"

#include "solvers/normal_equations.hpp"

namespace clprog::sas::fitting {
namespace {

constexpr double deepest_cost = 14;  // above the best, where the density has fallen a thousandfold
constexpr std::size_t most_minima = 4;
constexpr std::size_t most_profiles = 4;  // from each

// A variable lies along a valley if the others' freedom makes its variance this many times larger.
constexpr double least_inflation = 30;

constexpr double stride_in_errors = 0.6;
constexpr double strides_per_range = 24;
constexpr int most_strides = 32;
constexpr std::size_t steps_per_stride = 4;

struct Profile {
    Trial at;
    std::size_t variable;
    double direction;
    double stride = 0;
};

std::vector<Profile> profiles_from(const Objective& objective, const Trial& minimum) {
    const Covariance covariance = NormalEquations(minimum.quadratic).covariance(objective.derivative_noise());
    Vector inflations = minimum.quadratic.diagonal();
    for (std::size_t j = 0; j < inflations.size(); ++j) {
        const bool can_hold = inflations[j] > 0 && !objective.problem().variables[j].linear;
        inflations[j] = can_hold ? inflations[j] * square(covariance.standard_error(j)) : 0;
    }
    const Indices order = rising_order(inflations);
    std::vector<Profile> profiles;
    for (const std::size_t j : std::span(order).last(std::min(order.size(), most_profiles))) {
        if (inflations[j] >= least_inflation) profiles.insert(profiles.end(), {{minimum, j, -1}, {minimum, j, 1}});
    }
    return profiles;
}

// Sets the profile's stride, and returns where the covariance says that the floor of the valley then lies.
Vector next_point(const Objective& objective, Profile& profile, std::span<const Range> ranges) {
    const Covariance covariance = NormalEquations(profile.at.quadratic).covariance(objective.derivative_noise());
    const std::size_t j = profile.variable;
    profile.stride = std::min(stride_in_errors * covariance.standard_error(j), width(ranges[j]) / strides_per_range);
    Vector x = profile.at.x;
    for (std::size_t i = 0; i < x.size(); ++i) {
        const double follows = i == j                     ? 1
                               : covariance.determined[j] ? covariance.matrix[j][i] / covariance.matrix[j][j]
                                                          : 0;
        x[i] = clamp(x[i] + follows * profile.direction * profile.stride, ranges[i]);
    }
    return x;
}

}  // namespace

std::vector<Trial> follow_ridges(Objective& objective, std::span<const Descent> minima, std::span<const Range> ranges,
                                 const StepWatcher& watch) {
    const double limit = minima.front().at.cost + deepest_cost;
    std::vector<Profile> profiles;
    for (const Descent& minimum : minima.first(std::min(minima.size(), most_minima))) {
        if (minimum.at.cost < limit)
            std::ranges::move(profiles_from(objective, minimum.at), std::back_inserter(profiles));
    }
    std::vector<Trial> floor;
    for (int stride = 0; stride < most_strides && !profiles.empty(); ++stride) {
        std::vector<Vector> points;
        points.reserve(profiles.size());
        for (Profile& profile : profiles) points.push_back(next_point(objective, profile, ranges));
        std::vector<Descent> descents;
        for (Trial& trial : objective.linearise(std::move(points), Care::Many)) {
            const auto state = trial.valid() ? Descent::State::Going : Descent::State::Stalled;
            descents.push_back(
                {.at = std::move(trial), .state = state, .damping = 1e-5, .held = profiles[descents.size()].variable});
        }
        descend(objective, descents, Care::Many, steps_per_stride, watch);

        std::vector<Profile> going;
        for (std::size_t k = 0; k < profiles.size(); ++k) {
            const std::size_t j = profiles[k].variable;
            const Trial& reached = descents[k].at;
            if (!(reached.cost < limit) || reached.x[j] == profiles[k].at.x[j]) continue;
            const double half_stride = profiles[k].stride / 2;
            floor.emplace_back(reached).quadratic.curvature.push_back({j, j, 1 / square(half_stride)});
            going.push_back({reached, j, profiles[k].direction});
        }
        profiles = std::move(going);
    }
    return floor;
}

}  // namespace clprog::sas::fitting
