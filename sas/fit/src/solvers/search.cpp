#include "solvers/search.hpp"

#include <clprog/sas/error.hpp>

#include "solvers/covariance.hpp"
#include "solvers/starts.hpp"

namespace clprog::sas::fitting {
namespace {

using Descents = std::vector<Descent>;

constexpr std::size_t starts_per_variable = 16;
constexpr std::size_t max_starts = 96;
constexpr std::size_t starts_for_each_data_set = 6;
// Large particles are costly, so a fit that is better than this does not try lengths beyond the search range.
constexpr double good_chi2 = 1.5;

// After each few steps, the worse half of the descents is dropped, until few are left.
constexpr std::size_t steps_per_halving = 5;
constexpr std::size_t min_survivors = 12;
// After this many steps, a descent that is still far worse than the best is given up.
constexpr std::size_t steps_before_pruning = 40;
constexpr int max_refinements = 20;

void sort_by_cost(Descents& descents) {
    std::ranges::stable_sort(descents, {}, [](const Descent& one) { return one.current.cost; });
}

void append(Descents& descents, Descents more) { std::ranges::move(more, std::back_inserter(descents)); }

bool is_running(const Descent& descent) { return descent.state == Descent::State::Running; }

// Whether `other` lies within the standard errors of a minimum. Undetermined variables may differ by any amount.
bool is_same_minimum(const ResolvedProblem& problem, const TrialFit& minimum, const Vector& errors,
                     const TrialFit& other) {
    const double error_factor = std::sqrt(residual_variance(problem, minimum));
    for (std::size_t j = 0; j < errors.size(); ++j) {
        const Variable& variable = problem.variables[j];
        double distance = other.x[j] - minimum.x[j];
        if (variable.role == Role::Angle) distance = std::remainder(distance, 180);
        const double tolerance =
            variable.is_integer() ? 0 : error_factor * errors[j] + 1e-4 * variable.scale_at(minimum.x[j]);
        if (std::abs(distance) > tolerance) return false;
    }
    return true;
}

// The best descent, and then the others that have reached a minimum of their own.
Descents distinct(const Objective& objective, Descents descents) {
    const ResolvedProblem& problem = objective.problem();
    sort_by_cost(descents);
    // If several minima are equally good, the user expects the one that their own start leads to.
    const auto given = std::ranges::find(descents, 0U, &Descent::start_index);
    if (given != descents.end() && given->state == Descent::State::Converged &&
        given->current.cost <
            descents.front().current.cost + 1e-3 * residual_variance(problem, descents.front().current)) {
        std::rotate(descents.begin(), given, given + 1);
    }
    Descents kept;
    std::vector<Vector> errors;
    for (Descent& descent : descents) {
        bool is_new = kept.empty() || descent.state == Descent::State::Converged;
        for (std::size_t k = 0; is_new && k < kept.size(); ++k) {
            if (errors.size() == k) {
                const Covariance covariance(kept[k].current.quadratic, objective.derivative_noise());
                errors.emplace_back();
                for (std::size_t j = 0; j < descent.current.x.size(); ++j)
                    errors[k].push_back(covariance.standard_error(j));
            }
            is_new = !is_same_minimum(problem, kept[k].current, errors[k], descent.current);
        }
        if (is_new) kept.push_back(std::move(descent));
    }
    return kept;
}

class Search {
public:
    Search(Objective& objective, const FitOptions& options)
        : objective_(objective), problem_(objective.problem()), options_(options) {
        for (const Variable& variable : problem_.variables) given_.push_back(variable.start);
    }

    SearchResult run() && {
        const Indices all = searchable_variables(true);
        const Indices searched = options_.local ? Indices{} : searchable_variables(options_.starts > 1);
        SearchResult result;
        Descents found = explore(searched);
        if (found.empty()) explain_refusal();
        sort_by_cost(found);
        const double chi2_reduced = found.front().current.chi2 / problem_.degrees_of_freedom();
        if (problem_.weighted && chi2_reduced > poor_fit_chi2 && !options_.local && searched.size() < all.size()) {
            const double cost = found.front().current.cost;
            append(found, explore(all));
            sort_by_cost(found);
            if (found.front().current.cost < cost - chi2_reduced) result.abandoned_start = chi2_reduced;
        }
        result.minima = distinct(objective_, std::move(found));
        Descents best = resume(objective_, {result.minima.front()}, JacobianMode::Central);
        advance(objective_, best, JacobianMode::Central, options_.max_iterations);
        if (!best.empty()) result.minima.front() = std::move(best.front());
        result.evaluations = subsampled_objective_ ? subsampled_objective_->evaluations() : 0;
        return result;
    }

private:
    [[nodiscard]] Indices searchable_variables(bool even_with_start) const {
        Indices chosen;
        for (std::size_t j = 0; j < given_.size(); ++j) {
            const Variable& variable = problem_.variables[j];
            if (!variable.linear && (even_with_start || !variable.has_start)) chosen.push_back(j);
        }
        return chosen;
    }

    [[noreturn]] void explain_refusal() {
        try {
            for (std::size_t k = 0; k < problem_.data.size(); ++k) static_cast<void>(objective_.evaluate(k, given_));
        } catch (const InputError& error) {
            throw InputError(std::string("the fit cannot start: ") + error.what());
        }
        throw InputError("the fit cannot start: chi-squared is too large to represent");
    }

    void advance(Objective& objective, Descents& descents, JacobianMode mode, std::size_t max_steps) const {
        descend(objective, descents, mode, std::min(max_steps, options_.max_iterations), [&](const Descent& best) {
            if (options_.progress &&
                !options_.progress(best.start_index, best.current.chi2 / objective.problem().degrees_of_freedom())) {
                throw Interrupted("the fit was stopped");
            }
        });
    }

    // Linearises the descents again, with this objective and mode. Those that the model refuses are dropped.
    static Descents resume(Objective& objective, Descents descents, JacobianMode mode) {
        std::vector<Vector> positions;
        for (Descent& descent : descents) positions.push_back(std::move(descent.current.x));
        std::vector<TrialFit> trials = objective.linearise(std::move(positions), mode);
        for (std::size_t i = 0; i < trials.size(); ++i) {
            descents[i] = {.current = std::move(trials[i]),
                           .start_index = descents[i].start_index,
                           .steps = descents[i].steps,
                           .damping = std::min(descents[i].damping, 1e-3)};
        }
        std::erase_if(descents, [](const Descent& one) { return !one.current.valid(); });
        return descents;
    }

    Descents start_descents(Objective& objective, std::vector<Vector> starts, JacobianMode mode) {
        Descents descents;
        for (Vector& x : starts) descents.push_back({.current = {std::move(x)}, .start_index = next_start_index_++});
        return resume(objective, std::move(descents), mode);
    }

    // The user's start is never dropped. If the user has chosen how many starts there are, no halving is done.
    Descents successive_halving(Objective& objective, std::vector<Vector> starts) {
        Descents descents = start_descents(objective, std::move(starts), JacobianMode::Independent);
        if (descents.empty()) return descents;
        std::size_t survivors = descents.size();
        for (std::size_t steps = steps_per_halving; options_.starts == 1 && survivors > min_survivors;
             steps += steps_per_halving) {
            advance(objective, descents, JacobianMode::Independent, steps);
            sort_by_cost(descents);
            survivors = std::max(survivors / 2, min_survivors);
            drop_if(descents, [&, running = std::size_t{0}](const Descent&) mutable { return ++running > survivors; });
        }
        advance(objective, descents, JacobianMode::Independent, steps_before_pruning);
        sort_by_cost(descents);
        const double max_cost =
            descents.front().current.cost + 100 * residual_variance(problem_, descents.front().current);
        drop_if(descents, [&](const Descent& one) { return one.current.cost > max_cost; });
        advance(objective, descents, JacobianMode::Independent, options_.max_iterations);
        sort_by_cost(descents);
        return descents;
    }

    // Applies the predicate, in order, to each descent that is still running, apart from the user's start.
    template <class Predicate>
    static void drop_if(Descents& descents, Predicate drops) {
        Descents kept;
        for (Descent& descent : descents) {
            if (!is_running(descent) || descent.start_index == 0 || !drops(descent)) kept.push_back(std::move(descent));
        }
        descents = std::move(kept);
    }

    // Takes the shared variables from the best descent, and each data set's own from the one that fits that set best.
    [[nodiscard]] Vector recombined(const Descents& descents) const {
        Vector x = descents.front().current.x;
        for (std::size_t k = 0; k < problem_.data.size(); ++k) {
            const auto chi2 = [k](const Descent& one) { return one.current.chi2_by_data[k]; };
            const Vector& best = std::ranges::min_element(descents, {}, chi2)->current.x;
            for (const std::size_t j : problem_.data[k].variables) {
                if (problem_.variables[j].data.size() == 1) x[j] = best[j];
            }
        }
        return x;
    }

    // Tries jumps from the best position that a descent cannot make, for as long as they lower the cost: to other
    // integers, to longer lengths, and to other values of one data set's own variables.
    void refine(Objective& objective, Descents& found, const Indices& searched) {
        for (int round = 0; round < max_refinements && !found.empty(); ++round) {
            const TrialFit best = found.front().current;
            append(found, successive_halving(objective, other_integers(problem_, best.x)));
            if (round == 0 &&
                (!problem_.weighted || best.chi2 > good_chi2 * objective.problem().degrees_of_freedom())) {
                append(found, successive_halving(objective, longer_lengths(problem_, best.x, searched)));
            }
            if (auto starts = starts_by_data_set(objective, best, searched, starts_for_each_data_set);
                !starts.empty()) {
                append(found, successive_halving(objective, std::move(starts)));
                sort_by_cost(found);
                append(found, successive_halving(objective, {recombined(found)}));
            }
            sort_by_cost(found);
            if (found.front().current.cost > best.cost - residual_variance(problem_, best)) return;
        }
    }

    // The count follows the most variables that any one data set has, since `refine` searches the data sets one by one.
    [[nodiscard]] std::size_t start_count(const Indices& searched) const {
        if (options_.starts > 1) return options_.starts - 1;
        std::size_t most = 0;
        for (const ResolvedData& data : problem_.data) {
            const auto is_searched = [&](std::size_t j) { return std::ranges::binary_search(searched, j); };
            most =
                std::max(most, static_cast<std::size_t>(std::ranges::count_if(data.nonlinear_variables, is_searched)));
        }
        return std::min(starts_per_variable * most, max_starts);
    }

    Descents explore(const Indices& searched) {
        const bool has_integer = !options_.local && std::ranges::any_of(problem_.variables, &Variable::is_integer);
        if (searched.empty() && !has_integer) {
            Descents alone = start_descents(objective_, {given_}, JacobianMode::SharedSampling);
            advance(objective_, alone, JacobianMode::SharedSampling, options_.max_iterations);
            return alone;
        }
        if (!subsampled_) subsampled_ = subsampled(problem_);
        if (subsampled_ && !subsampled_objective_) subsampled_objective_.emplace(*subsampled_, options_.evaluator);
        Objective& objective = subsampled_objective_ ? *subsampled_objective_ : objective_;

        std::vector<Vector> starts = spread_starts(objective, given_, searched, start_count(searched));
        if (next_start_index_ == 0) starts.insert(starts.begin(), given_);
        Descents found = successive_halving(objective, std::move(starts));
        refine(objective, found, searched);
        return subsampled_objective_ && !found.empty() ? on_all_points(distinct(objective, std::move(found))) : found;
    }

    // Continues on all the data. Only the minima that could still turn out best are worth that cost.
    Descents on_all_points(Descents minima) {
        const double max_cost =
            2 * minima.front().current.cost + 100 * residual_variance(*subsampled_, minima.front().current);
        std::erase_if(minima, [&](const Descent& one) { return one.current.cost > max_cost && one.start_index != 0; });
        minima.resize(std::min(minima.size(), min_survivors));
        minima = resume(objective_, std::move(minima), JacobianMode::Independent);
        advance(objective_, minima, JacobianMode::Independent, options_.max_iterations);
        return minima;
    }

    Objective& objective_;
    const ResolvedProblem& problem_;
    const FitOptions& options_;
    Vector given_;
    std::optional<ResolvedProblem> subsampled_;
    std::optional<Objective> subsampled_objective_;
    std::size_t next_start_index_ = 0;
};

}  // namespace

SearchResult search(Objective& objective, const FitOptions& options) {
    if (options.starts == 0) throw InputError("a fit needs at least one start");
    return Search(objective, options).run();
}

}  // namespace clprog::sas::fitting
