// Levenberg-Marquardt with bounds, for many starts at once. Linear variables are solved for at every trial.
#include "solvers/descent.hpp"

#include "solvers/normal_equations.hpp"

namespace clprog::sas::fitting {
namespace {

// Distances from the minimum, in standard errors.
constexpr double close_enough = 0.01;
constexpr double close_enough_when_stalled = 0.3;

// A full Gauss-Newton step from a rough start depends on its accidents, and a damped one much less.
constexpr double first_damping = 0.1;
constexpr double most_damping = 1e12;
constexpr double amplitude_damping = 1e-6;  // as a share of the others'

// One step may at most add this many units to a variable, or take this share from an amount. A longer one is a wild
// guess, and may be very costly to evaluate.
constexpr double longest_step = 1;
constexpr double deepest_cut = 0.6;

std::vector<Range> room_to_bounds(const std::vector<Variable>& variables, const Vector& x) {
    std::vector<Range> room;
    room.reserve(x.size());
    for (std::size_t j = 0; j < x.size(); ++j) {
        room.push_back({variables[j].bounds.low - x[j], variables[j].bounds.high - x[j]});
    }
    return room;
}

class Stepper {
public:
    explicit Stepper(const Objective& objective) : objective_(objective), problem_(objective.problem()) {}

    struct Proposal {
        Vector x;
        double gain;
    };

    /// The next point to try, or nothing if the descent has ended, which its state then says.
    [[nodiscard]] std::optional<Proposal> propose(Descent& descent) const {
        const Trial& at = descent.at;
        NormalEquations equations(at.quadratic);
        std::vector<Range> room = room_to_bounds(problem_.variables, at.x);
        if (descent.held) room[*descent.held] = {0, 0};
        const double to_minimum = equations.step(Vector(at.x.size()), room).gain;
        if (to_minimum <= gain_at(close_enough, at)) {
            descent.state = Descent::State::Converged;
            return std::nullopt;
        }
        if (descent.damping == 0) descent.damping = first_damping;
        const Vector damping = damping_of(descent);
        shorten(room, at.x);
        const auto [change, gain] = equations.step(damping, room);

        // More damping cannot help once a failed step has promised less than the noise of chi-squared.
        const double noise = 2 * objective_.noise() * std::sqrt(at.cost * objective_.signal());
        if ((descent.damping_growth > 2 && gain < noise / 10) || descent.damping > most_damping) {
            const bool is_close = to_minimum <= gain_at(close_enough_when_stalled, at) + noise;
            descent.state = is_close ? Descent::State::Converged : Descent::State::Stalled;
            return std::nullopt;
        }
        Proposal proposal{at.x, gain};
        for (std::size_t j = 0; j < change.size(); ++j)
            proposal.x[j] = moved(problem_.variables[j], at.x[j], change[j]);
        return proposal;
    }

private:
    // What a minimum this many standard errors away would gain, or the least that the model's noise lets one see.
    [[nodiscard]] double gain_at(double standard_errors, const Trial& at) const {
        const double chi2_reduced = at.chi2 / problem_.freedom();
        const double variance = problem_.weighted ? std::min(chi2_reduced, 1.0) : chi2_reduced;
        return square(standard_errors) * variance + square(objective_.noise()) * objective_.signal();
    }

    [[nodiscard]] Vector damping_of(const Descent& descent) const {
        Vector damping = descent.at.quadratic.diagonal();
        for (std::size_t j = 0; j < damping.size(); ++j) {
            const Variable& variable = problem_.variables[j];
            damping[j] *= variable.is_amplitude() ? amplitude_damping * descent.damping : descent.damping;
        }
        return damping;
    }

    void shorten(std::vector<Range>& room, const Vector& x) const {
        for (std::size_t j = 0; j < x.size(); ++j) {
            const Variable& variable = problem_.variables[j];
            if (variable.is_amplitude()) continue;
            const double unit = variable.unit(x[j]);
            room[j] =
                overlap(room[j], {-(variable.is_amount() ? deepest_cut : longest_step) * unit, longest_step * unit});
        }
    }

    // A step to a bound lands on it exactly.
    [[nodiscard]] static double moved(const Variable& variable, double value, double change) {
        if (change <= variable.bounds.low - value) return variable.bounds.low;
        return change >= variable.bounds.high - value ? variable.bounds.high : clamp(value + change, variable.bounds);
    }

    const Objective& objective_;
    const ResolvedProblem& problem_;
};

// Nielsen's rule: the better the quadratic foretold the gain, the less damping.
void judge(Descent& descent, Trial trial, double predicted_gain) {
    ++descent.steps;
    if (trial.cost < descent.at.cost) {
        const double ratio = (descent.at.cost - trial.cost) / predicted_gain;
        descent.damping *= std::clamp(1 - std::pow(2 * ratio - 1, 3), 0.2, 2.0);
        descent.damping_growth = 2;
        descent.at = std::move(trial);
    } else {
        descent.damping_growth *= 2;
        descent.damping *= descent.damping_growth;
    }
}

}  // namespace

void descend(Objective& objective, std::vector<Descent>& descents, Care care, std::size_t most_steps,
             const StepWatcher& watch) {
    const Stepper stepper(objective);
    while (!descents.empty()) {
        watch(*std::ranges::min_element(descents, {}, [](const Descent& one) { return one.at.cost; }));
        std::vector<std::pair<Descent*, double>> moving;
        std::vector<Vector> points;
        for (Descent& descent : descents) {
            if (descent.state != Descent::State::Going) continue;
            auto proposal = stepper.propose(descent);
            if (!proposal || descent.steps >= most_steps) continue;
            moving.emplace_back(&descent, proposal->gain);
            points.push_back(std::move(proposal->x));
        }
        if (moving.empty()) return;
        // Most steps succeed, so the derivatives are taken in the same call.
        std::vector<Trial> trials = objective.linearise(std::move(points), care);
        for (std::size_t i = 0; i < moving.size(); ++i) judge(*moving[i].first, std::move(trials[i]), moving[i].second);
    }
}

double residual_variance(const ResolvedProblem& problem, const Trial& trial) {
    const double chi2_reduced = trial.chi2 / problem.freedom();
    return problem.weighted ? std::max(chi2_reduced, 1.0) : chi2_reduced;
}

}  // namespace clprog::sas::fitting
