#include <fmt/format.h>

#include <clprog/sas/error.hpp>
#include <clprog/sas/rank.hpp>
#include <utility>

#include "common/text.hpp"
#include "problem/model_parameters.hpp"
#include "problem/resolved.hpp"

namespace clprog::sas {
namespace {

using namespace fitting;

// Kass and Raftery (JASA 90, 1995) call a greater difference in BIC very strong evidence.
constexpr double widest_tie = 10;

// Whether a parameter of a curve's model has to be found. The others are known beforehand, or only repeat the scale.
bool is_unknown(const ModelParameter& parameter, const Model& model, const ModelParameters& all) {
    const ParameterInfo& info = parameter.info;
    const auto is_factor = [](const auto& entry) {
        return entry.second.nature == Nature::Factor || entry.second.nature == Nature::Intensity;
    };
    if (info.name.ends_with("volfraction"))
        return std::ranges::any_of(model.components(), &ModelInfo::structure_factor);
    switch (parameter.nature) {
        case Nature::Scale:
        case Nature::Wavenumber:
        case Nature::Whole:
            return true;
        case Nature::Length:
            return !info.name.ends_with("radius_effective");
        case Nature::Factor:
        case Nature::Intensity:
            return std::ranges::count_if(all, is_factor) > 1;
        case Nature::Other:
            return info.kind == ParameterKind::Size ||
                   (info.kind == ParameterKind::Other && (info.units.empty() || info.units == "e"));
        default:
            return false;
    }
}

Problem problem_for(const Model& model, const DataSet& data, const Parameters& values) {
    Problem problem{.data = {{.model = model, .data = data}}};
    const ModelParameters parameters = model_parameters(model);
    bool has_reference_sld = false;
    const auto is_free = [&](const ModelParameter& parameter) {
        const ParameterInfo& info = parameter.info;
        // Two of a particle's densities only set its scale, so the first and the solvent's stay as they are.
        if (info.kind == ParameterKind::Sld)
            return !info.name.ends_with("solvent") && std::exchange(has_reference_sld, true);
        if (info.kind == ParameterKind::Angle) return std::holds_alternative<Pattern>(data.points);
        if (parameter.nature == Nature::Background) return !std::holds_alternative<SpinEcho>(data.points);
        return is_unknown(parameter, model, parameters);
    };
    for (const ParameterInfo& info : model.parameters()) {
        if (is_free(parameters.at(info.name)) && !values.contains(info.name))
            problem.values.push_back({info.name, Free{}});
    }
    for (const auto& [name, value] : values) {
        if (parameters.contains(name)) problem.values.push_back({name, value});
    }
    return problem;
}

// The width that matters most: that of the first radius, or else of the first size.
std::optional<std::string> main_width(const Model& model, const Parameters& values) {
    auto sizes = model.parameters();
    std::erase_if(sizes,
                  [](const ParameterInfo& info) { return !info.dispersible || info.kind != ParameterKind::Size; });
    if (sizes.empty()) return std::nullopt;
    const auto radius = std::ranges::find_if(sizes, [](const auto& info) { return info.name.starts_with("radius"); });
    const std::string name = (radius != sizes.end() ? *radius : sizes.front()).name + "_pd";
    return values.contains(name) ? std::nullopt : std::optional(name);
}

double chi2_of(const ProblemFit& result) { return result.curves.front().chi2; }

// `variance` is that of a residual. A parameter that another makes up for costs nothing.
double bic(const ProblemFit& result, double variance) {
    const auto undetermined = std::ranges::count(result.parameters, infinity, &FittedParameter::standard_error);
    const auto parameters = std::ssize(result.parameters) - undetermined / 2;
    return chi2_of(result) / variance + static_cast<double>(parameters) * std::log(static_cast<double>(result.points));
}

// Errors that are too small, or a misfit that all models share, would make every difference look decisive.
double variance_from(const ProblemFit& best) {
    const bool weighted = !best.curves.front().data.error.empty();
    return std::max(best.chi2_reduced, weighted ? 1 : std::numeric_limits<double>::min());
}

double longest_suggested(const Problem& problem) {
    return visibility(select(problem.data.front().data, {})).lengths.high;
}

// Searches `cheaper`, and goes downhill in `problem` from the best point.
ProblemFit fit_by_way_of(const Problem& cheaper, const Problem& problem, FitOptions search, std::size_t last_steps) {
    const ProblemFit rough = fit(cheaper, search);
    search.local = true;
    search.max_iterations = last_steps;
    ProblemFit result = fit(starting_from(problem, rough), search);
    result.evaluations += rough.evaluations;
    return result;
}

// The curve of an oriented shape costs in proportion to its size, and on a power law most starts grow without end. So
// the search keeps to the lengths that the data suggest, and only its best point may go on beyond them.
ProblemFit fit_oriented(const Problem& problem, const FitOptions& search) {
    const double longest = longest_suggested(problem);
    const ModelParameters parameters = model_parameters(problem.data.front().model);
    Problem bounded = problem;
    for (Setting& setting : bounded.values) {
        auto* free = std::get_if<Free>(&setting.value);
        const auto& [info, nature] = parameters.at(setting.name);
        if (free != nullptr && nature == Nature::Length) free->range.high = std::min(longest, info.high);
    }
    return fit_by_way_of(bounded, problem, search, search.max_iterations);
}

// The curve of a shape with three axes costs as the cube of q times its size. So it is kept to the sizes that the data
// suggest, searched at low q alone, and only then given a few steps on all the points.
RankedModel fit_triaxial(Problem problem, const FitOptions& search) {
    constexpr double longest_phase = 60;  // q times the greatest length, in the search
    constexpr double greatest_ratio = 4;
    constexpr std::size_t least_points = 30;
    constexpr std::size_t last_steps = 12;

    const ProblemData& data = problem.data.front();
    const double longest = longest_suggested(problem);
    const ModelParameters parameters = model_parameters(data.model);
    std::vector<Free*> radii;
    bool has_ratio = false;
    for (Setting& setting : problem.values) {
        auto* free = std::get_if<Free>(&setting.value);
        const auto& [info, nature] = parameters.at(setting.name);
        if (free == nullptr || info.kind != ParameterKind::Size || nature == Nature::Whole) continue;
        free->range.high = std::min(nature == Nature::Length ? longest : greatest_ratio, info.high);
        has_ratio = has_ratio || nature != Nature::Length;
        if (info.name.starts_with("radius")) radii.push_back(free);
    }
    for (Free* radius : radii) radius->range.high /= has_ratio ? greatest_ratio : 2;

    Problem at_low_q = problem;
    Vector q = data.data.unmasked().abscissa();
    std::ranges::sort(q);
    if (q.size() > least_points) {
        at_low_q.data.front().selection.q_range.high = std::max(longest_phase / longest, q[least_points]);
    }
    return {problem, fit_by_way_of(at_low_q, problem, search, last_steps)};
}

// Fits with and without a spread of sizes, and keeps the better. The second fit starts from the first. A spread
// smooths the search, but for an oriented shape it costs too much to search with.
RankedModel fit_model(const Model& model, const DataSet& data, const RankOptions& options) {
    FitOptions search{.evaluator = options.evaluator, .progress = [&](std::size_t, double) {
                          return !options.progress || options.progress(model.expression());
                      }};
    Problem first = problem_for(model, data, options.values);
    const auto angles = std::ranges::count(model.parameters(), ParameterKind::Angle, &ParameterInfo::kind);
    if (angles > 2 && std::holds_alternative<Curve>(data.points)) return fit_triaxial(first, search);
    const auto width = main_width(model, options.values);
    if (!width) return {first, fit(first, search)};

    Problem second = first;
    (angles > 0 ? second : first).values.push_back({*width, Free{}});
    RankedModel searched{first, angles > 0 ? fit_oriented(first, search) : fit(first, search)};
    search.local = true;
    search.max_iterations = 40;
    RankedModel followed{second, fit(starting_from(second, searched.fit), search)};
    followed.fit.evaluations = searched.fit.evaluations += followed.fit.evaluations;
    const double variance = std::min(variance_from(searched.fit), variance_from(followed.fit));
    return bic(followed.fit, variance) < bic(searched.fit, variance) ? followed : searched;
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

std::vector<RankedModel> rank(const DataSet& data, const std::vector<Model>& models, const RankOptions& options) {
    if (models.empty()) throw InputError("there is no model to rank");
    if (data.size() == 0) throw InputError("the data have no points");
    check_values(models, options.values);
    std::vector<RankedModel> ranked;
    std::vector<RankedModel> failed;
    for (const Model& model : models) {
        try {
            ranked.push_back(fit_model(model, data, options));
        } catch (const InputError& error) {
            failed.push_back(
                {.problem = problem_for(model, data, options.values), .delta_bic = infinity, .error = error.what()});
        }
    }
    if (ranked.empty()) throw InputError(failed.front().error);

    double variance = infinity;
    for (const RankedModel& one : ranked) variance = std::min(variance, variance_from(one.fit));
    std::ranges::stable_sort(ranked, {}, [&](const RankedModel& one) { return bic(one.fit, variance); });
    for (RankedModel& one : ranked) {
        one.delta_bic = bic(one.fit, variance) - bic(ranked.front().fit, variance);
        one.tied = one.delta_bic <= widest_tie;
    }
    std::ranges::move(failed, std::back_inserter(ranked));
    return ranked;
}

}  // namespace clprog::sas
