#pragma once

#include <clprog/context.hpp>
#include <clprog/sas/evaluator.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/expression.hpp"
#include "model/parameter_set.hpp"
#include "quadrature/distribution.hpp"
#include "resolution/sampling.hpp"

namespace clprog::sas::detail {

/// One parameter set on its way through an evaluation.
struct SetState {
    const ParameterSet* settings = nullptr;
    Result* result = nullptr;      // a state whose result has an error is passed over
    std::vector<double> errors{};  // estimated for each value, if the sampling is in panels
};

/// A Sampling on the device.
class DeviceSampling {
public:
    virtual ~DeviceSampling() = default;
};

/// The declared kernels of one expression, chained on the device: models, then their combination, then resolution.
class Pipeline {
public:
    enum class Kind { Curve, Pattern, SpinEcho };

    /// Compiles the kernels. Throws DeviceError or BuildError.
    [[nodiscard]] static std::unique_ptr<Pipeline> make(const Expression& expression, const Context& context, Kind kind,
                                                        Precision precision, const EvaluatorOptions& options,
                                                        Distributions& distributions);

    virtual ~Pipeline() = default;

    [[nodiscard]] virtual std::unique_ptr<DeviceSampling> upload(const Sampling& sampling) = 0;

    /// Gives each state its intensity and warnings, or its error. Throws Interrupted.
    virtual void run(const DeviceSampling& points, std::span<SetState> states) = 0;

    /// The means of the first model. Throws InputError.
    [[nodiscard]] virtual FormFactor form_factor(const DeviceSampling& points, const ParameterSet& settings,
                                                 int radius_mode) = 0;
};

/// The precision that a model runs in when `asked` is asked for.
[[nodiscard]] Precision precision_for(const Definition& model, Precision asked);

}  // namespace clprog::sas::detail
