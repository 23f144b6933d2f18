#include <map>

#include "problem/resolved.hpp"

namespace clprog::sas {

using namespace fitting;

Problem make_problem(Model model, DataSet data, std::vector<Setting> values) {
    Problem problem{.values = std::move(values)};
    problem.data.push_back({.model = std::move(model), .data = std::move(data)});
    return problem;
}

Problem starting_from(Problem problem, const ProblemFit& earlier) {
    std::map<std::string, double> values;
    for (const FittedParameter& parameter : earlier.parameters) values[parameter.name] = parameter.value;
    const auto restart = [&](std::vector<Setting>& settings, const std::string& prefix) {
        for (Setting& setting : settings) {
            auto* free = std::get_if<Free>(&setting.value);
            const auto found = values.find(prefix + setting.name);
            if (free != nullptr && found != values.end()) free->start = clamp(found->second, free->range);
        }
    };
    restart(problem.values, "");
    for (std::size_t k = 0; k < problem.data.size(); ++k) restart(problem.data[k].values, data_name(problem, k) + '.');
    return problem;
}

}  // namespace clprog::sas
