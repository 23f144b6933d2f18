#include "problem/linear_terms.hpp"

namespace clprog::sas::fitting {
namespace {

// The second sweep corrects for bounds and rounding in the first. Variables that data sets share need the third.
constexpr int sweeps = 3;

// Takes a Newton step in one variable at a time. A scale and its data set's own background are strongly correlated, so
// that background is eliminated: it is kept at its best value throughout.
class LinearSolver {
public:
    LinearSolver(const ResolvedProblem& problem, std::span<const InnerProducts> inner_products, Vector& x)
        : problem_(problem), overlaps_(inner_products), x_(x) {}

    void improve(std::size_t j) {
        const Variable& variable = problem_.variables[j];
        const PartialCost before = partial_cost(j);
        if (is_own_background(j) || !(before.curvature > 0)) return;
        const double old = x_[j];
        x_[j] = clamp(old - before.gradient / before.curvature, variable.bounds);
        // At a scale of 0 the cost would not depend on the nonlinear variables, so such a step is undone.
        if (const PartialCost after = partial_cost(j);
            after.cost <= before.cost && after.positive_scales >= before.positive_scales)
            return;
        x_[j] = old;
        partial_cost(j);
    }

private:
    // The cost of the data sets that one variable affects, less a constant, and half its derivatives along that
    // variable.
    struct PartialCost {
        double cost = 0;
        double gradient = 0;
        double curvature = 0;
        std::size_t positive_scales = 0;
    };

    [[nodiscard]] std::optional<std::size_t> own_background(std::size_t k) const {
        const ResolvedData& data = problem_.data[k];
        const auto j = problem_.quantities.as_variable(data.background);
        if (!j || !problem_.variables[*j].linear || problem_.variables[*j].data.size() > 1) return std::nullopt;
        return std::ranges::binary_search(problem_.quantities.variables(data.scale), *j) ? std::nullopt : j;
    }

    [[nodiscard]] bool is_own_background(std::size_t j) const {
        return !problem_.variables[j].data.empty() && own_background(problem_.variables[j].data.front()) == j;
    }

    // Also moves each data set's own background to its best value.
    PartialCost partial_cost(std::size_t j) {
        const Variable& variable = problem_.variables[j];
        const Quantities& quantities = problem_.quantities;
        const double step = 1e-6 * variable.scale_at(x_[j]);
        PartialCost sum{variable.penalty(x_[j]), variable.prior_precision() * (x_[j] - variable.prior.mean),
                        variable.prior_precision()};
        for (const std::size_t k : variable.data) {
            const ResolvedData& data = problem_.data[k];
            const InnerProducts& products = overlaps_[k];
            const double scale = quantities.value(data.scale, x_);
            const double d_scale = quantities.slope(data.scale, x_, j, step);
            const double d_flat = quantities.slope(data.background, x_, j, step);
            if (const auto own = own_background(k)) {
                const Variable& background = problem_.variables[*own];
                const double weight = products.flat_flat + background.prior_precision();
                const double best = (products.flat_data - scale * products.curve_flat +
                                     background.prior_precision() * background.prior.mean) /
                                    weight;
                x_[*own] = clamp(best, background.bounds);
                sum.cost += background.penalty(x_[*own]);
                if (x_[*own] == best) sum.curvature -= square(d_scale * products.curve_flat) / weight;
            }
            const double flat = quantities.value(data.background, x_);
            const double along_curve = scale * products.curve_curve + flat * products.curve_flat - products.curve_data;
            const double along_flat = scale * products.curve_flat + flat * products.flat_flat - products.flat_data;
            sum.cost += scale * (along_curve - products.curve_data) + flat * (along_flat - products.flat_data);
            sum.gradient += d_scale * along_curve + d_flat * along_flat;
            sum.curvature += square(d_scale) * products.curve_curve + 2 * d_scale * d_flat * products.curve_flat +
                             square(d_flat) * products.flat_flat;
            sum.positive_scales += scale > 0 ? 1 : 0;
        }
        return sum;
    }

    const ResolvedProblem& problem_;
    std::span<const InnerProducts> overlaps_;
    Vector& x_;
};

}  // namespace

void solve_linear_variables(const ResolvedProblem& problem, std::span<const InnerProducts> inner_products,
                            LinearVariables which, Vector& x) {
    LinearSolver solver(problem, inner_products, x);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (std::size_t j = 0; j < x.size(); ++j) {
            const Variable& variable = problem.variables[j];
            if (variable.linear && (which == LinearVariables::All || variable.data.size() == 1)) solver.improve(j);
        }
    }
}

}  // namespace clprog::sas::fitting
