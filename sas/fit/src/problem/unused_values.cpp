#include <clprog/sas/error.hpp>
#include <map>
#include <set>

#include "common/error.hpp"
#include "problem/resolved.hpp"

namespace clprog::sas {
namespace {

using namespace fitting;

// The parameters that some tie reads, without any `NAME.` in front. They have an effect through that tie.
std::set<std::string> names_read_by_ties(const Problem& problem) {
    std::set<std::string> names;
    const auto add = [&](const std::vector<Setting>& settings) {
        for (const Setting& setting : settings) {
            const auto* tie = std::get_if<Tie>(&setting.value);
            if (tie == nullptr) continue;
            for (const auto& name : common::Formula::names(tie->formula)) names.insert(name.substr(name.find('.') + 1));
        }
    };
    add(problem.values);
    for (const ProblemData& data : problem.data) add(data.values);
    return names;
}

// The settings that reach a data set's model, by name: its own, and the shared ones that it does not override.
std::map<std::string, const Setting*> settings_of(const Problem& problem, const ProblemData& data) {
    const ModelParameters parameters = model_parameters(data.model);
    std::map<std::string, const Setting*> found;
    for (const auto* settings : {&data.values, &problem.values}) {
        for (const Setting& setting : *settings) {
            if (parameters.contains(setting.name)) found.emplace(setting.name, &setting);
        }
    }
    return found;
}

std::vector<UnusedValue> unused_in(const ProblemData& data, const std::map<std::string, const Setting*>& settings) {
    Parameters fixed;
    std::vector<std::string> varying;
    for (const auto& [name, setting] : settings) {
        if (const auto* value = std::get_if<Value>(&setting->value)) {
            fixed.emplace(name, *value);
        } else {
            varying.push_back(name);
        }
    }
    try {
        return unused_values(data.model, data.data.points, fixed, varying);
    } catch (const InputError&) {
        return {};  // the fit refuses an invalid value, and names its line
    }
}

}  // namespace

std::vector<UnusedValue> unused_values(const Problem& problem) {
    const auto read_by_ties = common::failing_as<InputError>([&] { return names_read_by_ties(problem); });
    std::vector<std::pair<const Setting*, UnusedValue>> candidates;
    std::set<const Setting*> used;
    for (std::size_t k = 0; k < problem.data.size(); ++k) {
        const ProblemData& data = problem.data[k];
        auto settings = settings_of(problem, data);
        for (UnusedValue& unused : unused_in(data, settings)) {
            const auto setting = settings.extract(unused.name);
            if (!setting || read_by_ties.contains(unused.name)) continue;
            const bool is_own = std::ranges::count(data.values, unused.name, &Setting::name) > 0;
            if (is_own && problem.data.size() > 1) unused.message = data_name(problem, k) + ": " + unused.message;
            candidates.emplace_back(setting.mapped(), std::move(unused));
        }
        for (const auto& entry : settings) used.insert(entry.second);
    }
    // A shared setting is reported once, and only if no data set uses it.
    std::vector<UnusedValue> found;
    for (auto& [setting, unused] : candidates) {
        if (used.insert(setting).second) found.push_back(std::move(unused));
    }
    return found;
}

}  // namespace clprog::sas
