#pragma once

#include <algorithm>
#include <memory>

#include "plan/plan_inputs.hpp"
#include "quadrature/rule_family.hpp"

namespace clprog::sas::detail {

/// The values of one dispersed parameter: centre + width * x over the nodes of a rule.
struct Distribution {
    std::size_t parameter = 0;
    double centre = 0;
    double width = 1;
    Interval limits{};
    Recipe recipe{};
    std::shared_ptr<const RuleFamily> family{};  // null until it is built

    /// Of the parameter's values. Rounding cannot take it past the parameter's limits.
    [[nodiscard]] Interval range() const {
        return {std::max(centre + width * recipe.range.low, limits.low),
                std::min(centre + width * recipe.range.high, limits.high)};
    }
    [[nodiscard]] bool is_continuous() const { return recipe.kind == Recipe::Kind::Continuous; }
};

/// Says where a distribution lies, without building anything. Its tails end where the density times `growth` has
/// fallen by exp(-e_folds); the growth's relative width is filled in here. Throws InputError.
[[nodiscard]] Distribution place(const Subject& subject, const Dispersity& dispersity, Growth growth, double e_folds);

/// Turns a continuous distribution of a count into one over the whole numbers that it rounds to.
void round_to_counts(Distribution& distribution, Rounding rounding);

/// The rule family for a recipe of this distribution. Throws InputError if it would be empty or too long.
[[nodiscard]] std::shared_ptr<const RuleFamily> family_for(const Subject& subject, const Distribution& distribution,
                                                           const Recipe& recipe, RuleCache& cache);

}  // namespace clprog::sas::detail
