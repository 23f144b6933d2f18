#pragma once

#include <cmath>
#include <optional>

#include "model/expression.hpp"
#include "model/parameter_set.hpp"
#include "quadrature/ladder.hpp"

namespace clprog::sas::detail {

/// What holds for every set of a plan. The device appears only as three numbers, so planning can be tested without one.
struct PlanInputs {
    bool pattern = false;
    bool with_background = true;
    bool double_precision = true;
    double tolerance = 1e-6;
    double cutoff = 0;
    double rate = 1e9;                 // evaluations a second
    double workers = 1;                // points that the device works on at once
    double company = 1;                // sets that share those workers
    bool widths_vary = false;          // from set to set, so that they cannot share their ladders
    bool keeps_amplitudes = false;     // even where no beta approximation needs them
    std::optional<int> radius_mode{};  // in place of the sets' own

    /// Each rule may be wrong by exp(-depth), which leaves room for several in one sum.
    [[nodiscard]] double depth() const { return std::log(20 / tolerance); }

    /// Into how many jobs each of a set's points should divide for the device to be busy.
    [[nodiscard]] double jobs_wanted(double points) const { return workers / (points * company); }
};

/// The `share` of evenly spaced q.
constexpr double even_share = 1.0 / 3;

/// The q at which one set will be evaluated, as far as its plan depends on them.
struct Reach {
    double largest_q = 0;
    double mixed_q = 0;  // above this, the points of any one block lie within a factor of 4
    double points = 1;   // about how many
    bool smeared = false;
    double share = even_share;  // the mean of (q / largest_q)², which stands for the mean cost over the greatest
};

/// How hard to try where the model makes no promise. Each level shortens the steps of some rules.
struct Effort {
    int level = 0;         // for continuous sizes and jitter
    int radius_level = 0;  // for the mean effective radius
};

/// One level multiplies the nodes of each rule by the first, or the points of the whole grid by the second.
constexpr double level_step = 1.6;
constexpr double radius_step = 16;

/// One model of an expression with one set of parameters: what a stage is planned for.
struct Subject {
    const Expression& expression;
    const Component& component;
    const Definition& model;
    const ParameterSet& set;
    const PlanInputs& inputs;
    const Reach& reach;
    Effort effort;

    [[nodiscard]] double value(std::size_t entry) const { return set[component.entries[entry]]; }
    [[nodiscard]] const Spread* spread(std::size_t entry) const { return set.spread(component.entries[entry]); }

    /// Divides the steps of a rule that rests on no promise. Resolution needs fewer digits, so it starts coarser.
    [[nodiscard]] double oversampling() const { return (reach.smeared ? 0.7 : 1) * std::pow(level_step, effort.level); }

    /// A sum that is slow to settle has detail that q does not foretell, so every point then takes the longest rule.
    [[nodiscard]] Recipe::Rungs unpromised_rungs() const {
        return effort.level < 3 ? Recipe::Rungs::Long : Recipe::Rungs::One;
    }

    /// How much further out such a rule follows its tails.
    [[nodiscard]] double extra_depth() const { return 2.0 * std::min(effort.level, 6); }
};

}  // namespace clprog::sas::detail
