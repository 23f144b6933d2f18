#include <algorithm>
#include <clprog/sas/advice.hpp>
#include <mutex>

#include "bindings.hpp"
#include "conversions.hpp"
#include "gil.hpp"
#include "points.hpp"

namespace clprog::python {
namespace {

nb::dict describe_device(const Device& device) {
    return record("id"_a = device.id(), "name"_a = device.name(), "is_gpu"_a = device.is_gpu(),
                  "has_double"_a = device.supports(Precision::Double));
}

// Python's threads may share one. Each call returns its result and then its warnings.
class SharedEvaluator {
public:
    SharedEvaluator(nb::handle model, const nb::dict& points, nb::handle options)
        : SharedEvaluator(to_model(model), to_points(points), to_options(options)) {}

    [[nodiscard]] nb::tuple describe() const {
        const auto facts = nb::make_tuple(evaluator_.device().name(), std::string(to_string(evaluator_.precision())));
        return nb::make_tuple(facts, to_texts(evaluator_.notices()));
    }

    nb::tuple evaluate(const nb::dict& values, bool with_advice) {
        const sas::Parameters parameters = to_parameters(values);
        sas::Result result = with_lock([&] { return evaluator_(parameters); });
        if (with_advice) add_advice(parameters, result.warnings);
        return nb::make_tuple(to_array(std::move(result.intensity)), to_texts(result.warnings));
    }

    nb::tuple properties(const nb::dict& values) {
        const sas::Parameters parameters = to_parameters(values);
        sas::Result result = with_lock([&] { return evaluator_(parameters); });
        add_advice(parameters, result.warnings);
        return nb::make_tuple(result.properties, to_texts(result.warnings));
    }

    // A refused set's curve is NaN. There is one warning for all the refused sets, and one for all the warned ones.
    nb::tuple many(const nb::dict& fixed, const std::vector<std::string>& names, const Numbers& matrix,
                   bool with_advice) {
        const sas::Parameters parameters = to_parameters(fixed);
        std::vector<sas::Status> status(matrix.shape(0));
        std::vector<double> curves(status.size() * evaluator_.size());
        std::vector<std::string> warnings;
        with_lock([&] {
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
        if (with_advice) add_advice(parameters, warnings, names);
        return nb::make_tuple(to_array(std::move(curves)), to_texts(warnings));
    }

    nb::tuple form_factor(const nb::dict& values, int radius_mode, bool with_advice) {
        const sas::Parameters parameters = to_parameters(values);
        sas::FormFactor means = with_lock([&] { return evaluator_.form_factor(parameters, radius_mode); });
        if (with_advice) add_advice(parameters, means.warnings);
        const auto amplitude = means.mean_amplitude.empty() ? nb::none() : to_array(std::move(means.mean_amplitude));
        return nb::make_tuple(nb::make_tuple(amplitude, to_array(std::move(means.mean_square)), means.form_volume,
                                             means.shell_volume, means.effective_radius),
                              to_texts(means.warnings));
    }

    nb::tuple parts(const nb::dict& values) {
        const sas::Parameters parameters = to_parameters(values);
        nb::dict found;
        for (sas::Part& part : with_lock([&] { return evaluator_.parts(parameters); })) {
            found[to_text(part.name)] = to_array(std::move(part.values));
        }
        std::vector<std::string> warnings;
        add_advice(parameters, warnings);
        return nb::make_tuple(found, to_texts(warnings));
    }

private:
    SharedEvaluator(const sas::Model& model, sas::Points points, sas::EvaluatorOptions options)
        : kind_of_points_(std::visit([]<class Kind>(const Kind&) { return sas::Points(Kind{}); }, points)),
          evaluator_(without_gil([&] { return sas::Evaluator(model, std::move(points), std::move(options)); })) {}

    void add_advice(const sas::Parameters& fixed, std::vector<std::string>& warnings,
                    const std::vector<std::string>& varying = {}) const {
        const sas::Model& model = evaluator_.model();
        for (sas::UnusedValue& unused : sas::unused_values(model, kind_of_points_, fixed, varying)) {
            warnings.push_back(std::move(unused.message));
        }
        if (varying.empty()) std::ranges::move(sas::advice(model, fixed), std::back_inserter(warnings));
    }

    // The GIL is released first, since the thread that holds the mutex takes the GIL to look for signals.
    template <class Work>
    std::invoke_result_t<Work> with_lock(Work work) {
        return without_gil([&] {
            const std::lock_guard lock(mutex_);
            return work();
        });
    }

    sas::Points kind_of_points_;  // holds no points
    sas::Evaluator evaluator_;
    std::mutex mutex_;
};

}  // namespace

void bind_evaluation(nb::module_& module) {
    module.def("devices", [] { return list_of(without_gil(devices), describe_device); });
    module.def("evaluation_device", [](const std::string& selector) {
        return describe_device(without_gil([&] { return sas::evaluation_device(selector); }));
    });
    nb::class_<SharedEvaluator>(module, "Evaluator")
        .def(nb::init<nb::handle, const nb::dict&, nb::handle>())
        .def("describe", &SharedEvaluator::describe)
        .def("evaluate", &SharedEvaluator::evaluate)
        .def("properties", &SharedEvaluator::properties)
        .def("many", &SharedEvaluator::many)
        .def("form_factor", &SharedEvaluator::form_factor)
        .def("parts", &SharedEvaluator::parts);
}

}  // namespace clprog::python
