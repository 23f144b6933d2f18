#include "problem/linear_terms.hpp"

namespace clprog::sas::fitting {
namespace {

// The second sweep mends what a bound or rounding spoiled in the first; the third helps shared variables along.
constexpr int sweeps = 3;

// Takes one variable at a time. A data set's own background follows each move, as it trades so closely with the scale.
class LinearSolver {
public:
    LinearSolver(const ResolvedProblem& problem, std::span<const Overlaps> overlaps, Vector& x)
        : problem_(problem), overlaps_(overlaps), x_(x) {}

    void improve(std::size_t j) {
        const Variable& variable = problem_.variables[j];
        const Survey before = survey(j);
        if (is_own_background(j) || !(before.curvature > 0)) return;
        const double old = x_[j];
        x_[j] = clamp(old - before.gradient / before.curvature, variable.bounds);
        // With no scale the shape would not matter, and a search could not move.
        if (const Survey after = survey(j); after.cost <= before.cost && after.positive >= before.positive) return;
        x_[j] = old;
        survey(j);
    }

private:
    // Over the data sets that a variable affects. The cost lacks a constant, and the derivatives a factor of 2.
    struct Survey {
        double cost = 0;
        double gradient = 0;
        double curvature = 0;
        std::size_t positive = 0;  // scales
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

    // Also moves the own backgrounds to their best values.
    Survey survey(std::size_t j) {
        const Variable& variable = problem_.variables[j];
        const Quantities& quantities = problem_.quantities;
        const double step = 1e-6 * variable.unit(x_[j]);
        Survey sum{variable.penalty(x_[j]), variable.stiffness() * (x_[j] - variable.prior.mean), variable.stiffness()};
        for (const std::size_t k : variable.data) {
            const ResolvedData& data = problem_.data[k];
            const Overlaps& o = overlaps_[k];
            const double scale = quantities.value(data.scale, x_);
            const double d_scale = quantities.slope(data.scale, x_, j, step);
            const double d_flat = quantities.slope(data.background, x_, j, step);
            if (const auto own = own_background(k)) {
                const Variable& background = problem_.variables[*own];
                const double weight = o.flat_flat + background.stiffness();
                const double best =
                    (o.flat_data - scale * o.shape_flat + background.stiffness() * background.prior.mean) / weight;
                x_[*own] = clamp(best, background.bounds);
                sum.cost += background.penalty(x_[*own]);
                if (x_[*own] == best) sum.curvature -= square(d_scale * o.shape_flat) / weight;
            }
            const double flat = quantities.value(data.background, x_);
            const double along_shape = scale * o.shape_shape + flat * o.shape_flat - o.shape_data;
            const double along_flat = scale * o.shape_flat + flat * o.flat_flat - o.flat_data;
            sum.cost += scale * (along_shape - o.shape_data) + flat * (along_flat - o.flat_data);
            sum.gradient += d_scale * along_shape + d_flat * along_flat;
            sum.curvature +=
                square(d_scale) * o.shape_shape + 2 * d_scale * d_flat * o.shape_flat + square(d_flat) * o.flat_flat;
            sum.positive += scale > 0 ? 1 : 0;
        }
        return sum;
    }

    const ResolvedProblem& problem_;
    std::span<const Overlaps> overlaps_;
    Vector& x_;
};

}  // namespace

void solve_linear_variables(const ResolvedProblem& problem, std::span<const Overlaps> overlaps, LinearVariables which,
                            Vector& x) {
    LinearSolver solver(problem, overlaps, x);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (std::size_t j = 0; j < x.size(); ++j) {
            const Variable& variable = problem.variables[j];
            if (variable.linear && (which == LinearVariables::All || variable.data.size() == 1)) solver.improve(j);
        }
    }
}

}  // namespace clprog::sas::fitting
