#include "evaluation/convergence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuning.hpp"
#include "resolution/sampler.hpp"

namespace clprog::sas::detail {
namespace {

constexpr int most_levels = 24;

double relative_change(std::span<const double> before, std::span<const double> after, Allowance allowance) {
    const double negligible = negligible_beside(after, allowance.negligible);
    double change = 0;
    for (std::size_t point = 0; point < after.size(); ++point) {
        change = std::max(change, std::abs(after[point] - before[point]) / (std::abs(after[point]) + negligible));
    }
    return change;
}

// The estimate is the error of a rule with twice the step. At a kink that is four times our own, and a structure
// factor's peak can magnify ours by more than that.
bool radius_is_in_doubt(double error, Allowance allowance) { return error > allowance.target / 4; }

}  // namespace

bool Convergence::is_needed(double radius_error, const PlannedSet& planned, Allowance allowance) {
    return planned.adaptive_dimensions() > 0 || radius_is_in_doubt(radius_error, allowance);
}

bool Convergence::check_radius(double error, const PlannedSet& planned, Allowance allowance) {
    if (radius_is_over_) return false;
    radius_miss_ = error > 2 * allowance.promise ? std::optional(error) : std::nullopt;
    if (!radius_is_in_doubt(error, allowance) || radius_step * planned.mean_points > tuning::checking_evaluations / 2)
        return false;
    ++effort_.radius_level;
    return true;
}

bool Convergence::check_values(std::vector<double> values, const PlannedSet& planned, Allowance allowance) {
    if (values_.empty()) {
        first_cost_ = planned.cost;
    } else {
        // Across a jump, two rules may agree by accident, so a near thing must be repeated.
        const double change = relative_change(values_, values, allowance);
        const double accident = last_change_ ? (*last_change_ <= allowance.target ? 1 : 100) : 4;
        const double next_cost = planned.cost * std::pow(level_step, planned.adaptive_dimensions());
        const bool is_settled = accident * change <= allowance.target;
        is_over_ = is_settled || effort_.level == most_levels ||
                   next_cost > std::max(tuning::checking_evaluations, tuning::checking_multiple * first_cost_);
        // A change that falls slowly is smaller than the error that is left.
        const bool falls_fast = !last_change_ || change < *last_change_ / 20;
        const double error = falls_fast ? change : std::max(change, *last_change_ / 2);
        miss_ = !is_settled && error > allowance.promise ? std::optional(error) : std::nullopt;
        last_change_ = change;
        if (is_over_) return false;
    }
    values_ = std::move(values);
    ++effort_.level;
    return true;
}

void Convergence::give_up(const PlannedSet& planned) {
    if (needs_values(planned) && !last_change_) miss_ = 1;
    is_over_ = radius_is_over_ = true;
}

void Convergence::add_warnings(const Expression& expression, const PlannedSet& planned,
                               std::vector<std::string>& warnings) const {
    if (miss_ && planned.unpromised.empty()) {
        warnings.push_back(fmt::format(
            "the orientation average may be off by {:.0e}: the model jumps or varies too fast with the direction. "
            "Raise the extent in its table",
            *miss_));
    } else if (miss_) {
        std::vector<std::string> names;
        names.reserve(planned.unpromised.size());
        for (const std::size_t parameter : planned.unpromised) names.push_back(expression.parameters()[parameter].name);
        warnings.push_back(fmt::format(
            "the mean over {0} may be off by {1:.0e}: within the continuous distribution the model jumps, diverges or "
            "varies too fast. Narrow it, cut its tails with {2}_pd_nsigma, or ask for a list with {2}_pd_n",
            fmt::join(names, " and "), *miss_, names[0]));
    } else if (radius_miss_) {
        warnings.push_back(fmt::format(
            "the mean effective radius may be off by {:.0e}, since it has a kink or a jump within the continuous "
            "distributions. Choose another radius_effective_mode, or ask for lists with NAME_pd_n",
            *radius_miss_));
    }
}

}  // namespace clprog::sas::detail
