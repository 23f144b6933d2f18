#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace clprog::sas::detail {

/// Relative errors in a result: one above the first is worth more work, and one above the second a warning.
struct Allowance {
    double target = 0;
    double promise = 0;
    double negligible = 0;  // as a fraction of the greatest value: differences below it do not count
};

/// Checks the sums of one set that rest on no promise of the model's, by raising their effort until results agree.
///
/// After each evaluation the caller offers what it found. Either function returns true if it has raised the effort,
/// and the set must then be planned and evaluated again.
class Convergence {
public:
    /// Whether a set that has just had its first evaluation needs checking at all.
    [[nodiscard]] static bool is_needed(double radius_error, const PlannedSet& planned, Allowance allowance);

    [[nodiscard]] Effort effort() const { return effort_; }

    /// `error` is the kernels' estimate for the mean effective radius.
    [[nodiscard]] bool check_radius(double error, const PlannedSet& planned, Allowance allowance);

    [[nodiscard]] bool needs_values(const PlannedSet& planned) const {
        return !is_over_ && planned.adaptive_dimensions() > 0;
    }
    [[nodiscard]] bool check_values(std::vector<double> values, const PlannedSet& planned, Allowance allowance);

    /// For when the raised effort could not be planned. The results so far then stand.
    void give_up(const PlannedSet& planned);

    /// What did not converge, and what to do about it.
    void add_warnings(const Expression& expression, const PlannedSet& planned,
                      std::vector<std::string>& warnings) const;

private:
    Effort effort_;
    bool is_over_ = false;
    bool radius_is_over_ = false;
    double first_cost_ = 0;
    std::vector<double> values_;
    std::optional<double> last_change_;
    std::optional<double> miss_, radius_miss_;  // the errors to warn of
};

}  // namespace clprog::sas::detail
