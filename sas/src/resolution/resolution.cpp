#include "resolution/resolution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "resolution/smearing.hpp"

namespace clprog::sas::detail {
namespace {

constexpr double promised_error = 1e-3;
constexpr double target_error = 3e-4;
constexpr std::size_t most_kept = 8;

// Rounded up to a fraction of an octave, so that nearby parameters share a sampling.
double rounded(double extent, double steps_per_octave) {
    return extent > 0 ? std::exp2(std::ceil(steps_per_octave * std::log2(extent)) / steps_per_octave) : 0;
}

// Values this far below the largest are not worth resolving.
double floor_of(std::span<const double> values) {
    double largest = 0;
    for (const double value : values) largest = std::max(largest, std::abs(value));
    return 1e-15 * largest + std::numeric_limits<double>::min();
}

bool has_values(const SetState& state) { return state.result->error.empty(); }

class NoResolution final : public Resolution {
public:
    NoResolution(const Sampling& sampling, Pipeline& pipeline)
        : pipeline_(pipeline), points_(pipeline.upload(sampling)) {}

    [[nodiscard]] bool smears() const override { return false; }
    void evaluate(std::span<SetState> states, const LengthScales& /*detail*/) override {
        pipeline_.run(*points_, states);
    }

private:
    Pipeline& pipeline_;
    std::unique_ptr<DeviceSampling> points_;
};

// Starts from the model's extent, and refines the panels while the device's error estimate asks for it.
class PanelResolution final : public Resolution {
public:
    using Builder = std::function<Sampling(const Fineness&)>;

    PanelResolution(std::size_t count, Builder build, Pipeline& pipeline)
        : count_(count), build_(std::move(build)), pipeline_(pipeline) {}

    void evaluate(std::span<SetState> states, const LengthScales& detail) override {
        Fineness fineness{rounded(detail.extent, 2), rounded(detail.far_extent, 2)};
        std::vector<double> before(count_);
        for (const DeviceSampling* points = &resident(fineness); points != nullptr;) {
            pipeline_.run(*points, states);
            Errors worst{std::vector<double>(count_)};
            for (const SetState& state : states) raise_to_errors_of(state, worst);
            // An error that refining left as it was comes from a divergence at q = 0, which no refining mends.
            const auto settled = [](double error, double last) {
                return error <= target_error || std::abs(error - last) < 0.02 * error;
            };
            const Fineness used = fineness;
            if (!std::ranges::equal(worst.points, before, settled) && fineness.refinement < 7) ++fineness.refinement;
            if (worst.tail > target_error && fineness.reach < 4) ++fineness.reach;
            before = std::move(worst.points);
            points = fineness == used ? nullptr : resident_if_it_fits(fineness);
        }
        for (SetState& state : states) conclude(state);
    }

private:
    // Relative to the values.
    struct Errors {
        std::vector<double> points;
        double tail = 0;  // of SESANS
    };

    void raise_to_errors_of(const SetState& state, Errors& errors) const {
        if (!has_values(state)) return;
        const std::vector<double>& values = state.result->intensity;
        const double floor = floor_of(values);
        const double tail = values.size() > count_ ? std::abs(values.back()) : 0;
        for (std::size_t point = 0; point < count_; ++point) {
            const double size = std::abs(values[point]) + floor;
            errors.points[point] = std::max(errors.points[point], state.errors[point] / size);
            if (values[point] != 0) errors.tail = std::max(errors.tail, tail / size);
        }
    }

    void conclude(SetState& state) const {
        if (!has_values(state)) return;
        Errors errors{std::vector<double>(count_)};
        raise_to_errors_of(state, errors);
        state.result->intensity.resize(count_);
        if (const auto worst = std::ranges::max_element(errors.points); *worst > promised_error) {
            state.result->warnings.push_back(
                fmt::format("the resolution integral may be off by {:.1e} at point {}: the model jumps or diverges "
                            "within its reach",
                            *worst, worst - errors.points.begin()));
        }
        if (errors.tail > promised_error) {
            state.result->warnings.push_back(fmt::format(
                "the SESANS integral may be off by {:.1e}: the intensity falls too slowly at high q", errors.tail));
        }
    }

    const DeviceSampling& resident(const Fineness& fineness) {
        if (const auto found = kept_.find(fineness); found != kept_.end()) return *found->second;
        auto points = pipeline_.upload(build_(fineness));
        if (kept_.size() >= most_kept) {
            std::erase_if(kept_, [&](const auto& entry) {
                return entry.first.extent != fineness.extent || entry.first.far_extent != fineness.far_extent;
            });
        }
        return *(kept_[fineness] = std::move(points));
    }

    // The values already found then stand, with a warning.
    const DeviceSampling* resident_if_it_fits(const Fineness& fineness) {
        try {
            return &resident(fineness);
        } catch (const InputError&) {
            return nullptr;
        }
    }

    std::size_t count_;
    Builder build_;
    Pipeline& pipeline_;
    std::map<Fineness, std::unique_ptr<DeviceSampling>> kept_;
};

// The extent of a bounded model settles each pixel's rule. Otherwise a pixel is refined until two rules agree.
class PixelResolution final : public Resolution {
public:
    PixelResolution(const Pattern& pattern, Pipeline& pipeline)
        : pattern_(pattern), pipeline_(pipeline), all_pixels_(pattern.qx.size()) {
        std::iota(all_pixels_.begin(), all_pixels_.end(), std::size_t{0});
    }

    void evaluate(std::span<SetState> states, const LengthScales& detail) override {
        Fineness fineness{rounded(detail.far_extent, 4)};
        for (SetState& state : states) state.result->intensity.resize(has_values(state) ? all_pixels_.size() : 0);
        improve(states, all_pixels_, fineness, detail.bounded);
        if (detail.bounded) return;
        std::vector<std::size_t> unsettled = all_pixels_;
        try {
            while (!unsettled.empty() && ++fineness.refinement <= 4)
                unsettled = improve(states, unsettled, fineness, false);
        } catch (const InputError&) {
            if (fineness.refinement == 1) throw;
        }
        if (unsettled.empty()) return;
        for (SetState& state : states) {
            state.result->warnings.push_back(
                fmt::format("the resolution integral did not settle at {} pixels, such as pixel {}: the model jumps or "
                            "diverges there",
                            unsettled.size(), unsettled.front()));
        }
    }

private:
    struct Batch {
        std::shared_ptr<DeviceSampling> points;
        std::size_t count = 0;
    };

    // Evaluates the pixels anew, and returns those whose value changed by more than the promised error.
    std::vector<std::size_t> improve(std::span<SetState> states, std::span<const std::size_t> pixels,
                                     const Fineness& fineness, bool bounded) {
        std::vector<std::size_t> changed;
        while (!pixels.empty()) {
            const Batch batch = leading_batch(pixels, fineness, bounded);
            std::vector<Result> results(states.size());
            std::vector<SetState> copies;
            for (std::size_t set = 0; set < states.size(); ++set) {
                results[set].error = states[set].result->error;
                copies.push_back({states[set].settings, &results[set]});
            }
            pipeline_.run(*batch.points, copies);
            std::vector<bool> moved(batch.count);
            for (std::size_t set = 0; set < states.size(); ++set) {
                Result& result = *states[set].result;
                result.error = results[set].error;
                result.warnings = results[set].warnings;
                const std::vector<double>& values = results[set].intensity;
                const double floor = floor_of(values);
                for (std::size_t k = 0; k < values.size(); ++k) {
                    const double change = values[k] - std::exchange(result.intensity[pixels[k]], values[k]);
                    if (std::abs(change) > promised_error * std::abs(values[k]) + floor) moved[k] = true;
                }
            }
            for (std::size_t k = 0; k < batch.count; ++k) {
                if (moved[k]) changed.push_back(pixels[k]);
            }
            pixels = pixels.subspan(batch.count);
        }
        return changed;
    }

    Batch leading_batch(std::span<const std::size_t> pixels, const Fineness& fineness, bool bounded) {
        const bool whole = pixels.size() == all_pixels_.size();
        const std::pair key(fineness, bounded);
        if (const auto found = kept_.find(key); whole && found != kept_.end()) return found->second;
        const Sampling sampling = smear_pixels(pattern_, pixels, fineness, bounded);
        Batch batch{pipeline_.upload(sampling), sampling.row_count()};
        if (whole) {
            if (kept_.size() >= most_kept / 2) kept_.clear();
            kept_[key] = batch;
        }
        return batch;
    }

    const Pattern& pattern_;
    Pipeline& pipeline_;
    std::vector<std::size_t> all_pixels_;
    std::map<std::pair<Fineness, bool>, Batch> kept_;
};

}  // namespace

std::unique_ptr<Resolution> Resolution::make(const Points& points, Pipeline& pipeline) {
    if (const auto* curve = std::get_if<Curve>(&points)) {
        if (curve->dq.empty()) return std::make_unique<NoResolution>(Sampling{curve->q}, pipeline);
        return std::make_unique<PanelResolution>(curve->q.size(), std::bind_front(smear_curve, std::cref(*curve)),
                                                 pipeline);
    }
    if (const auto* echo = std::get_if<SpinEcho>(&points)) {
        return std::make_unique<PanelResolution>(echo->length.size(),
                                                 std::bind_front(transform_to_spin_echo, std::cref(*echo)), pipeline);
    }
    const auto& pattern = std::get<Pattern>(points);
    if (!pattern.dq_parallel.empty()) return std::make_unique<PixelResolution>(pattern, pipeline);
    Sampling sampling{pattern.qx, pattern.qx, pattern.qy};
    std::ranges::transform(pattern.qx, pattern.qy, sampling.q.begin(),
                           [](double x, double y) { return std::hypot(x, y); });
    return std::make_unique<NoResolution>(sampling, pipeline);
}

}  // namespace clprog::sas::detail
