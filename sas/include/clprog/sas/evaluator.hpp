#pragma once

#include <clprog/device.hpp>
#include <clprog/precision.hpp>
#include <clprog/sas/batch.hpp>
#include <clprog/sas/model.hpp>
#include <clprog/sas/parameters.hpp>
#include <clprog/sas/points.hpp>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clprog::sas {

namespace detail {
class Engine;
}  // namespace detail

/// How kernels use the device. The results agree to the tolerance.
enum class KernelForm {
    Automatic,  ///< `Vector` on a CPU, `WorkGroup` elsewhere
    WorkGroup,  ///< scalar threads share each point's sum
    Vector,     ///< each work-item takes several points in the lanes of a vector
};

struct EvaluatorOptions {
    std::string device{};                  ///< as for `evaluation_device`
    std::optional<Precision> precision{};  ///< by default double, or single on a device without it
    double tolerance = 1e-6;               ///< relative error allowed in orientation and dispersity sums
    double cutoff = 0;                     ///< dispersity points of at most this weight may be left out
    KernelForm form = KernelForm::Automatic;
    /// Called during long evaluations with the fraction done. Returning false makes the call throw Interrupted.
    std::function<bool(double)> progress{};
    /// Called early in an evaluation that will take long, with a sentence that says how long and what would shorten it.
    std::function<void(const std::string&)> notify{};
};

/// What an evaluation finds out about the sample: `tau` with multiple scattering, and `order_parameter` with an
/// orientation law. In a sum or a product, the latter takes the prefix of its model's parameters.
using Properties = std::map<std::string, double, std::less<>>;

struct Result {
    std::vector<double> intensity{};      ///< a finite value for each point, in 1/cm; empty if there is an error
    std::vector<std::string> warnings{};  ///< says where the tolerance could not be met
    std::string error{};                  ///< only from a call with many sets: why this one has no result
    Properties properties{};
};

/// Means over dispersity and orientation, before scale, background and resolution.
struct FormFactor {
    std::vector<double> mean_amplitude{};  ///< empty for a pattern, or if the model has no amplitude
    std::vector<double> mean_square{};
    double form_volume = 0;
    double shell_volume = 0;
    double effective_radius = 0;  ///< 0 if no mode was asked for
    std::vector<std::string> warnings{};
};

/// One named ingredient of a result, with a value for each point.
struct Part {
    std::string name{};
    std::vector<double> values{};
};

/// A model bound to points on a device. Use one for each thread.
class Evaluator {
public:
    /// Throws InputError for bad points or options, DeviceError for a missing device or precision, and BuildError.
    Evaluator(Model model, Points points, EvaluatorOptions options = {});
    Evaluator(Evaluator&&) noexcept;
    Evaluator& operator=(Evaluator&&) noexcept;
    ~Evaluator();

    /// Throws InputError if the parameters are invalid or have no finite result.
    [[nodiscard]] Result operator()(const Parameters& parameters);

    /// Evaluates many sets at once. An invalid set gets an `error` and does not spoil the others.
    [[nodiscard]] std::vector<Result> evaluate_many(std::span<const Parameters> sets);

    /// Prepares for many sets that take the numbers named in `varying` from a matrix, and all else from `fixed`.
    /// A name may be a parameter, or the `_pd`, `_pd_n` or `_pd_nsigma` of one. Throws InputError.
    [[nodiscard]] Batch bind(const Parameters& fixed, const std::vector<std::string>& varying,
                             BatchOptions options = {});

    /// The form factor of a single model, or of the P in P@S, at the q of a Curve or a Pattern.
    /// `radius_mode` counts from 1 in the model's `radius_effective_modes`.
    [[nodiscard]] FormFactor form_factor(const Parameters& parameters, int radius_mode = 0);

    /// What the result is made of. A sum gives each summand, named as in the expression, with its scale and resolution.
    /// Each P@S gives "P", "S" and, if it is in use, "beta", at the points' own q and with the prefix of its
    /// parameters. Throws InputError.
    [[nodiscard]] std::vector<Part> parts(const Parameters& parameters);

    /// The messages of `unused_values` and `advice` for this model and these points. Throws InputError.
    [[nodiscard]] std::vector<std::string> advice(const Parameters& parameters) const;

    [[nodiscard]] const Model& model() const;
    [[nodiscard]] std::size_t size() const;  ///< number of points
    [[nodiscard]] const Device& device() const;
    [[nodiscard]] Precision precision() const;  ///< the one asked for, or the default

    /// Names each model that runs in double precision because it is unsafe in the one asked for.
    [[nodiscard]] const std::vector<std::string>& notices() const;

private:
    std::shared_ptr<detail::Engine> engine_;
};

/// The device that `selector` names. An empty one defers to CLPROG_DEVICE, SAS_OPENCL, PYOPENCL_CTX and then the
/// best device that has double precision, if any does. Throws DeviceError.
[[nodiscard]] Device evaluation_device(const std::string& selector = {});

}  // namespace clprog::sas
