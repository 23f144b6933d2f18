#include "device/device_probe.hpp"

#include <algorithm>
#include <clprog/program.hpp>
#include <cmath>

#include "device/arrays.hpp"

namespace clprog::sas::detail {
namespace {

std::vector<double> packed(std::span<const ProbeSample> samples) {
    std::vector<double> numbers;
    for (const auto& [q, values, set_up_values] : samples) {
        numbers.insert(numbers.end(), q.begin(), q.end());
        numbers.insert(numbers.end(), values.begin(), values.end());
        std::ranges::copy(set_up_values.empty() ? values : set_up_values, std::back_inserter(numbers));
    }
    return numbers;
}

}  // namespace

Probe probe_on_device(const Context& context, const Definition& model, KernelConfig config) {
    const bool is_double = context.device().supports(Precision::Double);
    config.precision = is_double ? Precision::Double : Precision::Single;
    config.double_storage = is_double;
    config.group_size = 1;
    const Program program(probe_source(model, config), {.device = context, .build_options = build_options(config)});
    const auto evaluate = [context, is_double, &model, kernel = program.declare("sas_probe")](
                              std::span<const ProbeSample> samples) mutable -> std::vector<std::vector<double>> {
        const std::size_t length = (model.factors.size() + 1) * model.terms;
        RealArray input(context, is_double);
        RealArray output(context, is_double);
        input.upload(packed(samples));
        output.reserve(samples.size() * (1 + length));
        kernel(Grid{samples.size()}.local(1), word(samples.size()), word(model.entries.size()), input.argument(),
               output.argument());
        output.fetch(samples.size() * (1 + length));
        std::vector<std::vector<double>> answers;
        for (std::size_t start = 0; answers.size() < samples.size(); start += 1 + length) {
            answers.push_back(output.list(start + 1, length));
            const auto is_finite = [](double value) { return std::isfinite(value); };
            if (output.at(start) == 0 || !std::ranges::all_of(answers.back(), is_finite)) return {};
        }
        return answers;
    };
    return {evaluate, config.pattern, is_double};
}

}  // namespace clprog::sas::detail
