#include <fmt/format.h>

#include <clprog/sas/error.hpp>
#include <clprog/sas/rank.hpp>

#include "common/text.hpp"
#include "problem/model_parameters.hpp"
#include "ranking/bic.hpp"
#include "ranking/model_search.hpp"

namespace clprog::sas {
namespace {

using namespace fitting;

// R. E. Kass and A. E. Raftery (JASA 90 (1995) 773) call a greater difference in BIC very strong evidence.
constexpr double widest_tie = 10;

// The short cuts of a quick fit are taken to raise its χ² by no more than this factor.
constexpr double max_gain_from_finishing = 2;

double common_variance(const std::vector<RankedModel>& ranked) {
    double variance = infinity;
    for (const RankedModel& one : ranked) variance = std::min(variance, variance_from(one.fit));
    return variance;
}

// The lowest χ² that any model can be expected to reach. If one model already fits to within the errors, that is its
// own χ². Otherwise it is the most that the true model would have, two standard deviations above the mean.
double attainable_chi2(const std::vector<RankedModel>& ranked) {
    const ProblemFit& any = ranked.front().fit;
    if (!is_weighted(any)) return 0;
    const auto points = static_cast<double>(any.points);
    double chi2 = points + 2 * std::sqrt(2 * points);
    for (const RankedModel& one : ranked) chi2 = std::min(chi2, chi2_of(one.fit));
    return chi2;
}

// Whether finishing a quick fit could put it first.
bool could_win(const RankedModel& quick, const std::vector<RankedModel>& ranked) {
    const double variance = common_variance(ranked);
    const double chi2 = std::max(chi2_of(quick.fit) / max_gain_from_finishing, attainable_chi2(ranked));
    const double best_case = chi2 / variance + bic_penalty(quick.fit);
    return std::ranges::all_of(ranked, [&](const RankedModel& one) { return best_case <= bic(one.fit, variance); });
}

void sort_by_bic(std::vector<RankedModel>& ranked) {
    const double variance = common_variance(ranked);
    std::ranges::stable_sort(ranked, {}, [&](const RankedModel& one) { return bic(one.fit, variance); });
    for (RankedModel& one : ranked) {
        one.delta_bic = bic(one.fit, variance) - bic(ranked.front().fit, variance);
        one.tied = one.delta_bic <= widest_tie;
    }
}

// The best go first, since each one that improves may spare the others the work.
void finish_possible_winners(std::vector<RankedModel>& ranked, const RankOptions& options) {
    for (RankedModel& one : ranked) {
        if (one.limit.empty() || !could_win(one, ranked)) continue;
        try {
            one = finish_fit(one, options);
        } catch (const InputError& error) {
            one.limit += fmt::format("; it could not be finished, since {}", error.what());
        }
    }
}

void check_values(const std::vector<Model>& models, const Parameters& values) {
    std::vector<std::string> names;
    for (const Model& model : models) {
        for (const auto& entry : model_parameters(model)) names.push_back(entry.first);
    }
    for (const auto& entry : values) {
        if (std::ranges::count(names, entry.first) > 0) continue;
        throw InputError(
            fmt::format("no model has a parameter '{}'{}", entry.first, common::suggestion(entry.first, names)));
    }
}

}  // namespace

std::vector<Model> usual_shapes() {
    std::vector<Model> models;
    for (const char* name :
         {"sphere", "fuzzy_sphere", "core_shell_sphere", "vesicle", "ellipsoid", "triaxial_ellipsoid", "cylinder",
          "elliptical_cylinder", "hollow_cylinder", "core_shell_cylinder", "flexible_cylinder", "parallelepiped",
          "lamellar", "mono_gauss_coil", "polymer_excl_volume", "fractal", "dab"}) {
        models.emplace_back(name);
    }
    return models;
}

std::vector<UnusedValue> unused_values(const DataSet& data, const std::vector<Model>& models,
                                       const Parameters& values) {
    // In this joint problem, each model has its own free parameters and shares the values.
    Problem joint;
    for (const auto& [name, value] : values) joint.values.push_back({name, value});
    for (const Model& model : models) {
        std::vector<Setting> free = ranking_problem(model, {.points = data.points}, values).values;
        std::erase_if(free, [&](const Setting& setting) { return values.contains(setting.name); });
        joint.data.push_back({.model = model, .data = {.points = data.points}, .values = std::move(free)});
    }
    std::vector<UnusedValue> found = unused_values(joint);
    std::erase_if(found, [&](const UnusedValue& unused) { return !values.contains(unused.name); });
    return found;
}

std::vector<RankedModel> rank(const DataSet& data, const std::vector<Model>& models, const RankOptions& options) {
    if (models.empty()) throw InputError("there is no model to rank");
    if (data.size() == 0) throw InputError("the data have no points");
    if (data.unmasked().size() == 0) throw InputError("every point of the data is masked");
    check_values(models, options.values);
    std::vector<RankedModel> ranked;
    std::vector<RankedModel> failed;
    for (const Model& model : models) {
        try {
            ranked.push_back(quick_fit(model, data, options));
        } catch (const InputError& error) {
            failed.push_back({.problem = ranking_problem(model, data, options.values),
                              .delta_bic = infinity,
                              .error = error.what()});
        }
    }
    if (ranked.empty()) throw InputError(failed.front().error);

    sort_by_bic(ranked);
    finish_possible_winners(ranked, options);
    sort_by_bic(ranked);
    std::ranges::move(failed, std::back_inserter(ranked));
    return ranked;
}

}  // namespace clprog::sas
