#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <clprog/context.hpp>
#include <clprog/sas/error.hpp>
#include <clprog/sas/evaluator.hpp>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "device/pipeline.hpp"
#include "plan/view.hpp"
#include "resolution/checked_points.hpp"
#include "resolution/resolution.hpp"

namespace clprog::sas {

using namespace detail;

namespace {

constexpr double finest_tolerance = 1e-13;
constexpr double finest_single_tolerance = 1e-6;

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

EvaluatorOptions checked_options(EvaluatorOptions options) {
    if (!(options.tolerance >= finest_tolerance && options.tolerance <= 0.1)) {
        throw InputError(
            fmt::format("the tolerance is {}, but must be from {} to 0.1", options.tolerance, finest_tolerance));
    }
    if (!(options.cutoff >= 0 && options.cutoff < 1)) {
        throw InputError(fmt::format("the cutoff is {}, but must be at least 0 and below 1", options.cutoff));
    }
    return options;
}

// Returns a notice for each way in which the precision departs from what was asked.
std::vector<std::string> check_precision(const Expression& expression, const Device& device, Precision precision,
                                         double tolerance) {
    std::vector<std::string> notices;
    for (const Component& component : expression.components()) {
        const std::string& name = component.model->info.name;
        if (precision == Precision::Half && component.model->language != Language::Sasmodels) {
            throw ModelError(fmt::format(
                "{} cannot run in half precision, where volumes overflow; only sasmodels C files may", name));
        }
        if (precision_for(*component.model, precision) == precision) continue;
        if (!device.supports(Precision::Double)) {
            throw DeviceError(fmt::format("{} needs double precision, which {} lacks", name, device.name()));
        }
        notices.push_back(
            fmt::format("{} is unsafe in {} precision, so it runs in double", name, to_string(precision)));
    }
    if (!device.supports(precision)) {
        throw DeviceError(fmt::format("{} has no {} precision", device.name(), to_string(precision)));
    }
    if (precision != Precision::Double && tolerance < finest_single_tolerance) {
        notices.push_back(fmt::format("{} precision cannot meet a tolerance of {}", to_string(precision), tolerance));
    }
    return notices;
}

Pipeline::Kind kind_of(const Points& points) {
    if (std::holds_alternative<Curve>(points)) return Pipeline::Kind::Curve;
    return std::holds_alternative<Pattern>(points) ? Pipeline::Kind::Pattern : Pipeline::Kind::SpinEcho;
}

// On the bits and with no early exit, so that it vectorises: adding 1 to an exponent of all ones carries into the sign.
bool all_finite(std::span<const double> values) {
    constexpr std::uint64_t exponent_unit = std::uint64_t{1} << 52;
    std::uint64_t carries = 0;
    for (const double value : values) carries |= std::bit_cast<std::uint64_t>(std::abs(value)) + exponent_unit;
    return carries >> 63 == 0;
}

std::string place_of(const Points& points, std::size_t point) {
    if (const auto* curve = std::get_if<Curve>(&points)) return fmt::format("q = {}", curve->q[point]);
    if (const auto* pattern = std::get_if<Pattern>(&points)) {
        return fmt::format("qx = {}, qy = {}", pattern->qx[point], pattern->qy[point]);
    }
    return fmt::format("spin-echo length {}", std::get<SpinEcho>(points).length[point]);
}

}  // namespace

class Evaluator::State {
public:
    State(Model given_model, Points given_points, EvaluatorOptions given_options)
        : model(std::move(given_model)),
          expression(*model.expression_),
          points(checked(std::move(given_points))),
          options(checked_options(std::move(given_options))),
          context(Context::shared(evaluation_device(options.device))),
          precision(options.precision.value_or(context.device().supports(Precision::Double) ? Precision::Double
                                                                                            : Precision::Single)),
          notices(check_precision(expression, context.device(), precision, options.tolerance)),
          distributions(options.tolerance, options.cutoff),
          pipeline(Pipeline::make(expression, context, kind_of(points), precision, options, distributions)),
          resolution(size_of(points) > 0 ? Resolution::make(points, *pipeline) : nullptr) {}

    std::vector<Result> evaluate(std::span<const Parameters> sets) {
        std::vector<Result> results(sets.size());
        std::vector<ParameterSet> settings;
        settings.reserve(sets.size());
        std::vector<SetState> states;
        std::vector<LengthScales> details;
        for (std::size_t set = 0; set < sets.size(); ++set) {
            try {
                const ParameterSet& checked_set = settings.emplace_back(expression, sets[set]);
                details.push_back(resolution && resolution->smears() ? length_scales_for(checked_set) : LengthScales{});
                states.push_back({&checked_set, &results[set]});
            } catch (const InputError& error) {
                results[set].error = error.what();
            }
        }
        if (resolution && !states.empty()) run(states, details);
        for (Result& result : results) {
            if (result.error.empty()) result.error = complaint_about(result.intensity);
            if (!result.error.empty()) result = {.error = std::move(result.error)};
        }
        return results;
    }

    // Empty if every value is finite.
    [[nodiscard]] std::string complaint_about(const std::vector<double>& values) const {
        if (all_finite(values)) return {};
        const auto bad = std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
        return fmt::format("{} has no finite value at {} with these parameters{}", expression.text(),
                           place_of(points, static_cast<std::size_t>(bad - values.begin())),
                           precision == Precision::Double ? "" : fmt::format(" in {} precision", to_string(precision)));
    }

    Model model;
    const Expression& expression;
    Points points;
    EvaluatorOptions options;
    Context context;
    Precision precision;
    std::vector<std::string> notices;
    Distributions distributions;
    std::unique_ptr<Pipeline> pipeline;
    std::unique_ptr<Resolution> resolution;  // null if there are no points

private:
    LengthScales length_scales_for(const ParameterSet& settings) {
        LengthScales detail = length_scales_of(expression, settings, distributions);
        // Magnetic scattering depends on the direction of q, which jumps at the origin.
        if (std::holds_alternative<Pattern>(points) && is_magnetised(expression, settings)) detail.bounded = false;
        return detail;
    }

    // Halves the states until a set that needs too fine a sampling stands alone.
    void run(std::span<SetState> states, std::span<const LengthScales> details) {
        const LengthScales finest{std::ranges::max(details, {}, &LengthScales::extent).extent,
                                  std::ranges::max(details, {}, &LengthScales::far_extent).far_extent,
                                  std::ranges::all_of(details, &LengthScales::bounded)};
        try {
            resolution->evaluate(states, finest);
        } catch (const InputError& error) {
            const std::size_t half = states.size() / 2;
            if (half == 0) {
                states[0].result->error = error.what();
                return;
            }
            run(states.first(half), details.first(half));
            run(states.subspan(half), details.subspan(half));
        }
    }
};

Evaluator::Evaluator(Model model, Points points, EvaluatorOptions options)
    : state_(std::make_unique<State>(std::move(model), std::move(points), std::move(options))) {}

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Result Evaluator::operator()(const Parameters& parameters) {
    Result result = std::move(state_->evaluate({&parameters, 1}).front());
    if (!result.error.empty()) throw InputError(result.error);
    return result;
}

std::vector<Result> Evaluator::evaluate_many(std::span<const Parameters> sets) { return state_->evaluate(sets); }

FormFactor Evaluator::form_factor(const Parameters& parameters, int radius_mode) {
    const Expression& expression = state_->expression;
    const auto* curve = std::get_if<Curve>(&state_->points);
    if (curve == nullptr || curve->q.empty()) throw InputError("a form factor needs the q of a 1D curve");
    if (expression.summands().size() > 1 || expression.summands()[0].parts.size() > 1) {
        throw InputError(fmt::format("{} is a sum or a product, so it has no one form factor", expression.text()));
    }
    const ModelInfo& info = expression.components()[0].model->info;
    if (radius_mode < 0 || radius_mode > std::ssize(info.radius_effective_modes)) {
        throw InputError(fmt::format("{} has {} effective-radius modes, so there is no mode {}", info.name,
                                     info.radius_effective_modes.size(), radius_mode));
    }
    const ParameterSet settings(expression, parameters);
    FormFactor means = state_->pipeline->form_factor(*state_->pipeline->upload({curve->q}), settings, radius_mode);
    if (const std::string complaint = state_->complaint_about(means.mean_square); !complaint.empty()) {
        throw InputError(complaint);
    }
    return means;
}

const Model& Evaluator::model() const { return state_->model; }

std::size_t Evaluator::size() const { return size_of(state_->points); }

const Device& Evaluator::device() const { return state_->context.device(); }

Precision Evaluator::precision() const { return state_->precision; }

const std::vector<std::string>& Evaluator::notices() const { return state_->notices; }

Device evaluation_device(const std::string& selector) {
    if (!selector.empty() || !environment("CLPROG_DEVICE").empty()) return choose_device(selector);
    const std::string preferred = environment("SAS_OPENCL");
    return choose_device(preferred == "none" || preferred == "None" ? "cpu" : preferred);
}

}  // namespace clprog::sas
