#include "ranking/model_search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "problem/data_scales.hpp"
#include "problem/model_parameters.hpp"
#include "ranking/bic.hpp"

namespace clprog::sas::fitting {
namespace {

// Whether a parameter has to be fitted to a curve. The others are known beforehand, or are degenerate with the scale.
bool is_unknown(const ModelParameter& parameter, const Model& model, const ModelParameters& all) {
    const ParameterInfo& info = parameter.info;
    const auto is_factor = [](const auto& entry) {
        return entry.second.role == Role::Factor || entry.second.role == Role::Intensity;
    };
    if (info.name.ends_with("volfraction")) {
        return std::ranges::any_of(model.components(), &ModelInfo::structure_factor);
    }
    switch (parameter.role) {
        case Role::Scale:
        case Role::Wavenumber:
        case Role::Integer:
            return true;
        case Role::Length:
            return !info.name.ends_with("radius_effective");
        case Role::Factor:
        case Role::Intensity:
            return std::ranges::count_if(all, is_factor) > 1;
        case Role::Other:
            return info.kind == ParameterKind::Size ||
                   (info.kind == ParameterKind::Other && (info.units.empty() || info.units == "e"));
        default:
            return false;
    }
}

// The width that matters most: that of the first radius, or else of the first size. Nothing if the user has fixed it.
std::optional<std::string> main_width(const Model& model, const Parameters& values) {
    auto sizes = model.parameters();
    std::erase_if(sizes,
                  [](const ParameterInfo& info) { return !info.dispersible || info.kind != ParameterKind::Size; });
    if (sizes.empty()) return std::nullopt;
    const auto radius = std::ranges::find_if(sizes, [](const auto& info) { return info.name.starts_with("radius"); });
    const std::string name = (radius != sizes.end() ? *radius : sizes.front()).name + "_pd";
    return values.contains(name) ? std::nullopt : std::optional(name);
}

std::ptrdiff_t angle_count(const Model& model) {
    return std::ranges::count(model.parameters(), ParameterKind::Angle, &ParameterInfo::kind);
}

bool is_triaxial_curve(const ProblemData& data) {
    return angle_count(data.model) > 2 && std::holds_alternative<Curve>(data.data.points);
}

double longest_suggested_length(const Problem& problem) {
    return data_scales(problem.data.front().data.unmasked()).lengths.high;
}

FitOptions search_options(const Model& model, const RankOptions& options) {
    return {.evaluator = options.evaluator, .progress = [name = model.expression(), &options](std::size_t, double) {
                return !options.progress || options.progress(name);
            }};
}

// Goes downhill in `problem` from the best values of an earlier fit.
ProblemFit continue_fit(const Problem& problem, const ProblemFit& earlier, FitOptions options, std::size_t max_steps) {
    options.local = true;
    options.max_iterations = max_steps;
    ProblemFit result = fit(starting_from(problem, earlier), options);
    result.evaluations += earlier.evaluations;
    return result;
}

// `later` was started from `earlier`, so its count of evaluations includes both.
RankedModel better_of(RankedModel earlier, RankedModel later) {
    earlier.fit.evaluations = later.fit.evaluations;
    const double variance = std::min(variance_from(earlier.fit), variance_from(later.fit));
    return std::move(bic(later.fit, variance) < bic(earlier.fit, variance) ? later : earlier);
}

// The free parameters that ended on an upper bound that `capped` sets.
std::vector<std::string> names_at_cap(const Problem& capped, const ProblemFit& result) {
    std::vector<std::string> names;
    for (const FittedParameter& fitted : result.parameters) {
        const Setting& setting = *std::ranges::find(capped.values, fitted.name, &Setting::name);
        if (fitted.value >= std::get<Free>(setting.value).range.high) names.push_back(fitted.name);
    }
    return names;
}

void add_limit(RankedModel& ranked, const std::string& limit) {
    ranked.limit += ranked.limit.empty() ? limit : "; " + limit;
}

RankedModel marked_if_unconverged(RankedModel ranked) {
    if (!ranked.fit.converged) add_limit(ranked, "the fit did not converge");
    return ranked;
}

// An oriented shape's curve costs in proportion to its size, and on a power law most starts grow without end. So the
// search keeps to the lengths that the data suggest, and only its best result may then grow beyond them.
RankedModel fit_oriented(const Problem& problem, const FitOptions& options) {
    const double longest = longest_suggested_length(problem);
    const ModelParameters parameters = model_parameters(problem.data.front().model);
    Problem capped = problem;
    for (Setting& setting : capped.values) {
        auto* free = std::get_if<Free>(&setting.value);
        const auto& [info, role] = parameters.at(setting.name);
        if (free != nullptr && role == Role::Length) free->range.high = std::min(longest, info.high);
    }
    RankedModel ranked{problem, continue_fit(problem, fit(capped, options), options, options.max_iterations)};
    if (const auto names = names_at_cap(capped, ranked.fit); !names.empty()) {
        add_limit(ranked, fmt::format("{} was searched for only up to {:.4g} Å", fmt::join(names, " and "), longest));
    }
    return ranked;
}

// A triaxial shape's curve costs as the cube of q times its size. So its sizes are capped at what the data suggest, it
// is searched at low q alone, and it then gets only a few steps on all the points.
RankedModel fit_triaxial(Problem problem, const FitOptions& options) {
    constexpr double max_q_times_length = 60;  // in the search
    constexpr double max_axis_ratio = 4;
    constexpr std::size_t min_points = 30;
    constexpr std::size_t final_steps = 12;

    const ProblemData& data = problem.data.front();
    const double longest = longest_suggested_length(problem);
    const ModelParameters parameters = model_parameters(data.model);
    std::vector<Free*> radii;
    bool has_ratio = false;
    for (Setting& setting : problem.values) {
        auto* free = std::get_if<Free>(&setting.value);
        const auto& [info, role] = parameters.at(setting.name);
        if (free == nullptr || info.kind != ParameterKind::Size || role == Role::Integer) continue;
        free->range.high = std::min(role == Role::Length ? longest : max_axis_ratio, info.high);
        has_ratio = has_ratio || role != Role::Length;
        if (info.name.starts_with("radius")) radii.push_back(free);
    }
    for (Free* radius : radii) radius->range.high /= has_ratio ? max_axis_ratio : 2;

    Problem at_low_q = problem;
    Vector q = data.data.unmasked().abscissa();
    std::ranges::sort(q);
    if (q.size() > min_points) {
        at_low_q.data.front().selection.q_range.high = std::max(max_q_times_length / longest, q[min_points]);
    }
    RankedModel ranked{problem, continue_fit(problem, fit(at_low_q, options), options, final_steps)};
    if (const auto names = names_at_cap(problem, ranked.fit); !names.empty()) {
        add_limit(ranked, fmt::format("{} reached a cap", fmt::join(names, " and ")));
    }
    return ranked;
}

}  // namespace

Problem ranking_problem(const Model& model, const DataSet& data, const Parameters& values) {
    const ModelParameters parameters = model_parameters(model);
    bool has_reference_sld = false;
    const auto is_free = [&](const ModelParameter& parameter) {
        const ParameterInfo& info = parameter.info;
        // Two scattering length densities only set the scale, so the first one and the solvent's stay fixed.
        if (info.kind == ParameterKind::Sld) {
            return !info.name.ends_with("solvent") && std::exchange(has_reference_sld, true);
        }
        if (info.kind == ParameterKind::Angle) return std::holds_alternative<Pattern>(data.points);
        if (parameter.role == Role::Background) return !std::holds_alternative<SpinEcho>(data.points);
        return is_unknown(parameter, model, parameters);
    };
    std::vector<Setting> settings;
    for (const ParameterInfo& info : model.parameters()) {
        if (is_free(parameters.at(info.name)) && !values.contains(info.name)) settings.push_back({info.name, Free{}});
    }
    for (const auto& [name, value] : values) {
        if (parameters.contains(name)) settings.push_back({name, value});
    }
    return make_problem(model, data, std::move(settings));
}

// Fits with and without a spread of sizes, and keeps the better. One of the two is searched, and the other starts from
// its result. A spread smooths χ² and so helps the search, but for an oriented shape it costs too much to search with.
RankedModel quick_fit(const Model& model, const DataSet& data, const RankOptions& options) {
    constexpr std::size_t second_fit_steps = 40;
    const FitOptions search = search_options(model, options);
    Problem first = ranking_problem(model, data, options.values);
    const auto width = main_width(model, options.values);
    if (is_triaxial_curve(first.data.front())) {
        RankedModel ranked = fit_triaxial(first, search);
        if (width) add_limit(ranked, "no spread of sizes was tried");
        return marked_if_unconverged(std::move(ranked));
    }
    if (!width) return marked_if_unconverged({first, fit(first, search)});

    const bool is_oriented = angle_count(model) > 0;
    Problem second = first;
    (is_oriented ? second : first).values.push_back({*width, Free{}});
    RankedModel searched = is_oriented ? fit_oriented(first, search) : RankedModel{first, fit(first, search)};
    RankedModel continued{second, continue_fit(second, searched.fit, search, second_fit_steps)};
    continued.limit = searched.limit;
    return marked_if_unconverged(better_of(std::move(searched), std::move(continued)));
}

RankedModel finish_fit(const RankedModel& quick, const RankOptions& options) {
    const ProblemData& data = quick.problem.data.front();
    const FitOptions search = search_options(data.model, options);
    const auto width = main_width(data.model, options.values);
    Problem problem = quick.problem;
    for (Setting& setting : problem.values) {
        if (auto* free = std::get_if<Free>(&setting.value)) free->range = {};
    }
    RankedModel finished{problem, continue_fit(problem, quick.fit, search, search.max_iterations)};
    if (is_triaxial_curve(data)) {
        if (!width) return marked_if_unconverged(std::move(finished));
        problem.values.push_back({*width, Free{}});
        RankedModel spread{problem, continue_fit(problem, finished.fit, search, search.max_iterations)};
        return marked_if_unconverged(better_of(std::move(finished), std::move(spread)));
    }

    // A length that has outgrown the capped search loses its start, so that it is searched for again with no cap.
    const double longest = longest_suggested_length(problem);
    const ModelParameters parameters = model_parameters(data.model);
    Problem uncapped = starting_from(problem, finished.fit);
    bool has_search = false;
    for (Setting& setting : uncapped.values) {
        auto* free = std::get_if<Free>(&setting.value);
        if (free == nullptr || parameters.at(setting.name).role != Role::Length || free->start < longest) continue;
        free->start.reset();
        has_search = true;
    }
    if (!has_search) return marked_if_unconverged(std::move(finished));
    RankedModel searched{problem, fit(uncapped, search)};
    searched.fit.evaluations += finished.fit.evaluations;
    return marked_if_unconverged(better_of(std::move(finished), std::move(searched)));
}

}  // namespace clprog::sas::fitting
