#include <algorithm>
#include <array>
#include <mutex>

#include "bindings.hpp"
#include "conversions.hpp"
#include "gil.hpp"
#include "points.hpp"

namespace clprog::python {
namespace {

nb::dict describe_parameter(const sas::ParameterInfo& info) {
    constexpr std::array kinds{"other", "size", "sld", "angle", "magnetic"};
    return record("name"_a = info.name, "units"_a = info.units, "description"_a = info.description,
                  "default"_a = info.default_value, "low"_a = info.low, "high"_a = info.high,
                  "kind"_a = kinds.at(static_cast<std::size_t>(info.kind)), "dispersible"_a = info.dispersible,
                  "choices"_a = info.choices);
}

nb::dict describe_component(const sas::ModelInfo& info) {
    return record("name"_a = info.name, "title"_a = info.title, "category"_a = info.category,
                  "description"_a = info.description, "formula"_a = info.formula, "references"_a = info.references,
                  "radius_effective_modes"_a = info.radius_effective_modes,
                  "structure_factor"_a = info.structure_factor);
}

nb::tuple describe_model(const std::string& expression) {
    const sas::Model model(expression);
    return nb::make_tuple(list_of(model.parameters(), describe_parameter),
                          list_of(model.extra_parameters(), describe_parameter),
                          list_of(model.components(), describe_component));
}

nb::dict describe_device(const Device& device) {
    return record("id"_a = device.id(), "name"_a = device.name(), "is_gpu"_a = device.is_gpu(),
                  "has_double"_a = device.supports(Precision::Double));
}

// Python's threads may share one. Each call returns its result and then its warnings.
class SharedEvaluator {
public:
    SharedEvaluator(const std::string& expression, const nb::dict& points, nb::handle options)
        : evaluator_(open(expression, to_points(points), to_options(options))) {}

    [[nodiscard]] nb::tuple describe() const {
        const auto facts = nb::make_tuple(evaluator_.device().name(), std::string(to_string(evaluator_.precision())));
        return nb::make_tuple(facts, evaluator_.notices());
    }

    nb::tuple evaluate(const nb::dict& values, bool with_advice) {
        const sas::Parameters parameters = to_parameters(values);
        sas::Result result = alone([&] {
            sas::Result found = evaluator_(parameters);
            if (with_advice) std::ranges::move(evaluator_.advice(parameters), std::back_inserter(found.warnings));
            return found;
        });
        return nb::make_tuple(to_array(std::move(result.intensity)), result.warnings);
    }

    nb::tuple properties(const nb::dict& values) {
        const sas::Parameters parameters = to_parameters(values);
        const sas::Result result = alone([&] { return evaluator_(parameters); });
        return nb::make_tuple(result.properties, result.warnings);
    }

    // A refused set's curve is NaN. There is one warning for all the refused sets, and one for all the warned ones.
    nb::tuple many(const nb::dict& fixed, const std::vector<std::string>& names, const Numbers& matrix) {
        const sas::Parameters parameters = to_parameters(fixed);
        std::vector<sas::Status> status(matrix.shape(0));
        std::vector<double> curves(status.size() * evaluator_.size());
        std::vector<std::string> warnings;
        alone([&] {
            sas::Batch batch = evaluator_.bind(parameters, names, {.independent = true});
            batch.evaluate({matrix.data(), matrix.size()}, curves, status);
            for (const auto& [kind, words] : {std::pair(sas::Status::Refused, "were refused, and their values are NaN"),
                                              std::pair(sas::Status::Warned, "may miss the tolerance")}) {
                const auto first = static_cast<std::size_t>(std::ranges::find(status, kind) - status.begin());
                if (first == status.size()) continue;
                std::string& warning = warnings.emplace_back(std::to_string(std::ranges::count(status, kind)));
                warning += " of " + std::to_string(status.size()) + " sets " + words + ". The first of them";
                for (const std::string& message : batch.messages(first)) warning += ": " + message;
            }
        });
        return nb::make_tuple(to_array(std::move(curves)), warnings);
    }

    nb::tuple form_factor(const nb::dict& values, int radius_mode) {
        const sas::Parameters parameters = to_parameters(values);
        sas::FormFactor means = alone([&] { return evaluator_.form_factor(parameters, radius_mode); });
        const auto amplitude = means.mean_amplitude.empty() ? nb::none() : to_array(std::move(means.mean_amplitude));
        return nb::make_tuple(nb::make_tuple(amplitude, to_array(std::move(means.mean_square)), means.form_volume,
                                             means.shell_volume, means.effective_radius),
                              means.warnings);
    }

    nb::tuple parts(const nb::dict& values) {
        const sas::Parameters parameters = to_parameters(values);
        nb::dict found;
        for (sas::Part& part : alone([&] { return evaluator_.parts(parameters); })) {
            found[part.name.c_str()] = to_array(std::move(part.values));
        }
        return nb::make_tuple(found, nb::list());
    }

private:
    static sas::Evaluator open(const std::string& expression, sas::Points points, sas::EvaluatorOptions options) {
        return without_gil(
            [&] { return sas::Evaluator(sas::Model(expression), std::move(points), std::move(options)); });
    }

    // The GIL goes first, since the thread that holds the mutex takes the GIL to look for signals.
    template <class Work>
    std::invoke_result_t<Work> alone(Work work) {
        return without_gil([&] {
            const std::lock_guard lock(mutex_);
            return work();
        });
    }

    sas::Evaluator evaluator_;
    std::mutex mutex_;
};

}  // namespace

void bind_evaluation(nb::module_& module) {
    module.def("model_names", sas::model_names);
    module.def("describe_model", describe_model);
    module.def("devices", [] { return list_of(without_gil(devices), describe_device); });
    module.def("evaluation_device", [](const std::string& selector) {
        return describe_device(without_gil([&] { return sas::evaluation_device(selector); }));
    });
    nb::class_<SharedEvaluator>(module, "Evaluator")
        .def(nb::init<const std::string&, const nb::dict&, nb::handle>())
        .def("describe", &SharedEvaluator::describe)
        .def("evaluate", &SharedEvaluator::evaluate)
        .def("properties", &SharedEvaluator::properties)
        .def("many", &SharedEvaluator::many)
        .def("form_factor", &SharedEvaluator::form_factor)
        .def("parts", &SharedEvaluator::parts);
}

}  // namespace clprog::python
