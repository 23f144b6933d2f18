#include "solvers/search.hpp"

#include <clprog/sas/error.hpp>

#include "solvers/normal_equations.hpp"
#include "solvers/starts.hpp"

namespace clprog::sas::fitting {
namespace {

using Descents = std::vector<Descent>;

constexpr std::size_t starts_per_variable = 16;
constexpr std::size_t most_starts = 96;
constexpr std::size_t starts_for_each_data_set = 6;
// Large particles are costly, so a fit that is better than this does not try lengths beyond the search range.
constexpr double good_chi2 = 1.5;

// The starts of a search race: after each heat the slower half drops out, down to a few finalists.
constexpr std::size_t steps_per_heat = 5;
constexpr std::size_t finalists = 12;
// After this many steps, a descent that is still far worse than the best is given up.
constexpr std::size_t patient_steps = 40;
constexpr int most_refinements = 20;

void sort_by_cost(Descents& descents) {
    std::ranges::stable_sort(descents, {}, [](const Descent& one) { return one.at.cost; });
}

void append(Descents& descents, Descents more) { std::ranges::move(more, std::back_inserter(descents)); }

bool is_going(const Descent& descent) { return descent.state == Descent::State::Going; }

// Whether `other` lies within the standard errors of a minimum. What the data leave open makes no difference.
bool is_same_minimum(const ResolvedProblem& problem, const Trial& minimum, const Vector& errors, const Trial& other) {
    const double widening = std::sqrt(residual_variance(problem, minimum));
    for (std::size_t j = 0; j < errors.size(); ++j) {
        const Variable& variable = problem.variables[j];
        double distance = other.x[j] - minimum.x[j];
        if (variable.nature == Nature::Angle) distance = std::remainder(distance, 180);
        const double reach = variable.whole() ? 0 : widening * errors[j] + 1e-4 * variable.unit(minimum.x[j]);
        if (std::abs(distance) > reach) return false;
    }
    return true;
}

// The best descent, and then the others that have reached a minimum of their own.
Descents distinct(const Objective& objective, Descents descents) {
    const ResolvedProblem& problem = objective.problem();
    sort_by_cost(descents);
    // Among equals, the user expects the one that the given start leads to.
    const auto given = std::ranges::find(descents, 0U, &Descent::number);
    if (given != descents.end() && given->state == Descent::State::Converged &&
        given->at.cost < descents.front().at.cost + 1e-3 * residual_variance(problem, descents.front().at)) {
        std::rotate(descents.begin(), given, given + 1);
    }
    Descents kept;
    std::vector<Vector> errors;
    for (Descent& descent : descents) {
        bool is_new = kept.empty() || descent.state == Descent::State::Converged;
        for (std::size_t k = 0; is_new && k < kept.size(); ++k) {
            if (errors.size() == k) {
                const auto covariance = NormalEquations(kept[k].at.quadratic).covariance(objective.derivative_noise());
                errors.emplace_back();
                for (std::size_t j = 0; j < descent.at.x.size(); ++j) errors[k].push_back(covariance.standard_error(j));
            }
            is_new = !is_same_minimum(problem, kept[k].at, errors[k], descent.at);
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
        const Indices all = shape_variables(true);
        const Indices searched = options_.local ? Indices{} : shape_variables(options_.starts > 1);
        SearchResult result;
        Descents found = explore(searched);
        if (found.empty()) explain_refusal();
        sort_by_cost(found);
        const double chi2_reduced = found.front().at.chi2 / problem_.freedom();
        if (problem_.weighted && chi2_reduced > hopeless_chi2 && !options_.local && searched.size() < all.size()) {
            const double cost = found.front().at.cost;
            append(found, explore(all));
            sort_by_cost(found);
            if (found.front().at.cost < cost - chi2_reduced) result.abandoned_start = chi2_reduced;
        }
        result.minima = distinct(objective_, std::move(found));
        Descents best = resume(objective_, {result.minima.front()}, Care::Final);
        advance(objective_, best, Care::Final, options_.max_iterations);
        if (!best.empty()) result.minima.front() = std::move(best.front());
        result.evaluations = coarse_ ? coarse_->evaluations() : 0;
        return result;
    }

private:
    [[nodiscard]] Indices shape_variables(bool even_with_start) const {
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

    void advance(Objective& objective, Descents& descents, Care care, std::size_t most_steps) const {
        descend(objective, descents, care, std::min(most_steps, options_.max_iterations), [&](const Descent& best) {
            if (options_.progress && !options_.progress(best.number, best.at.chi2 / objective.problem().freedom())) {
                throw Interrupted("the fit was stopped");
            }
        });
    }

    // Takes the descents' derivatives afresh. Those that are refused drop out.
    static Descents resume(Objective& objective, Descents descents, Care care) {
        std::vector<Vector> points;
        for (Descent& descent : descents) points.push_back(std::move(descent.at.x));
        std::vector<Trial> trials = objective.linearise(std::move(points), care);
        for (std::size_t i = 0; i < trials.size(); ++i) {
            descents[i] = {.at = std::move(trials[i]),
                           .number = descents[i].number,
                           .steps = descents[i].steps,
                           .damping = std::min(descents[i].damping, 1e-3)};
        }
        std::erase_if(descents, [](const Descent& one) { return !one.at.valid(); });
        return descents;
    }

    Descents begin(Objective& objective, std::vector<Vector> starts, Care care) {
        Descents descents;
        for (Vector& x : starts) descents.push_back({.at = {std::move(x)}, .number = next_number_++});
        return resume(objective, std::move(descents), care);
    }

    // The given start always runs to its end, and so does every start if the user has said how many.
    Descents race(Objective& objective, std::vector<Vector> starts) {
        Descents descents = begin(objective, std::move(starts), Care::Many);
        if (descents.empty()) return descents;
        std::size_t places = descents.size();
        for (std::size_t steps = steps_per_heat; options_.starts == 1 && places > finalists; steps += steps_per_heat) {
            advance(objective, descents, Care::Many, steps);
            sort_by_cost(descents);
            places = std::max(places / 2, finalists);
            drop_if(descents, [&, going = std::size_t{0}](const Descent&) mutable { return ++going > places; });
        }
        advance(objective, descents, Care::Many, patient_steps);
        sort_by_cost(descents);
        const double near = descents.front().at.cost + 100 * residual_variance(problem_, descents.front().at);
        drop_if(descents, [&](const Descent& one) { return one.at.cost > near; });
        advance(objective, descents, Care::Many, options_.max_iterations);
        sort_by_cost(descents);
        return descents;
    }

    // Asks, in order, about each descent that is still going, other than the given one.
    template <class Predicate>
    static void drop_if(Descents& descents, Predicate drops) {
        Descents kept;
        for (Descent& descent : descents) {
            if (!is_going(descent) || descent.number == 0 || !drops(descent)) kept.push_back(std::move(descent));
        }
        descents = std::move(kept);
    }

    // The best shared variables, with each data set's own from whichever descent suits it best.
    [[nodiscard]] Vector recombined(const Descents& descents) const {
        Vector x = descents.front().at.x;
        for (std::size_t k = 0; k < problem_.data.size(); ++k) {
            const auto chi2 = [k](const Descent& one) { return one.at.chi2_by_data[k]; };
            const Vector& best = std::ranges::min_element(descents, {}, chi2)->at.x;
            for (const std::size_t j : problem_.data[k].variables) {
                if (problem_.variables[j].data.size() == 1) x[j] = best[j];
            }
        }
        return x;
    }

    // Changes that a descent cannot make, tried from the best point for as long as they help.
    void refine(Objective& objective, Descents& found, const Indices& searched) {
        for (int round = 0; round < most_refinements && !found.empty(); ++round) {
            const Trial best = found.front().at;
            append(found, race(objective, other_whole_numbers(problem_, best.x)));
            if (round == 0 && (!problem_.weighted || best.chi2 > good_chi2 * objective.problem().freedom())) {
                append(found, race(objective, longer_lengths(problem_, best.x, searched)));
            }
            if (auto starts = starts_by_data_set(objective, best, searched, starts_for_each_data_set);
                !starts.empty()) {
                append(found, race(objective, std::move(starts)));
                sort_by_cost(found);
                append(found, race(objective, {recombined(found)}));
            }
            sort_by_cost(found);
            if (found.front().at.cost > best.cost - residual_variance(problem_, best)) return;
        }
    }

    // Many data sets bring many variables, but each has only its own and the shared ones to search.
    [[nodiscard]] std::size_t start_count(const Indices& searched) const {
        if (options_.starts > 1) return options_.starts - 1;
        std::size_t most = 0;
        for (const ResolvedData& data : problem_.data) {
            const auto is_searched = [&](std::size_t j) { return std::ranges::binary_search(searched, j); };
            most = std::max(most, static_cast<std::size_t>(std::ranges::count_if(data.shape_variables, is_searched)));
        }
        return std::min(starts_per_variable * most, most_starts);
    }

    Descents explore(const Indices& searched) {
        const bool has_whole = !options_.local && std::ranges::any_of(problem_.variables, &Variable::whole);
        if (searched.empty() && !has_whole) {
            Descents alone = begin(objective_, {given_}, Care::Few);
            advance(objective_, alone, Care::Few, options_.max_iterations);
            return alone;
        }
        if (!thinned_) thinned_ = thinned(problem_);
        if (thinned_ && !coarse_) coarse_.emplace(*thinned_, options_.evaluator);
        Objective& objective = coarse_ ? *coarse_ : objective_;

        std::vector<Vector> starts = spread_starts(objective, given_, searched, start_count(searched));
        if (next_number_ == 0) starts.insert(starts.begin(), given_);
        Descents found = race(objective, std::move(starts));
        refine(objective, found, searched);
        return coarse_ && !found.empty() ? on_all_points(distinct(objective, std::move(found))) : found;
    }

    // Only the minima that could yet turn out best are worth the cost of all the points.
    Descents on_all_points(Descents minima) {
        const double near = 2 * minima.front().at.cost + 100 * residual_variance(*thinned_, minima.front().at);
        std::erase_if(minima, [&](const Descent& one) { return one.at.cost > near && one.number != 0; });
        minima.resize(std::min(minima.size(), finalists));
        minima = resume(objective_, std::move(minima), Care::Many);
        advance(objective_, minima, Care::Many, options_.max_iterations);
        return minima;
    }

    Objective& objective_;
    const ResolvedProblem& problem_;
    const FitOptions& options_;
    Vector given_;
    std::optional<ResolvedProblem> thinned_;
    std::optional<Objective> coarse_;  // of the thinned problem
    std::size_t next_number_ = 0;
};

}  // namespace

SearchResult search(Objective& objective, const FitOptions& options) {
    if (options.starts == 0) throw InputError("a fit needs at least one start");
    return Search(objective, options).run();
}

}  // namespace clprog::sas::fitting
