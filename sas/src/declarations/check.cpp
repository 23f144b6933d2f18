#include "declarations/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "declarations/specimen.hpp"
#include "declarations/spectrum.hpp"
#include "layout.hpp"
#include "quadrature/polar_rules.hpp"

namespace clprog::sas::detail {
namespace {

using std::numbers::pi;
using Vector = std::array<double, 3>;
using Numbers = std::vector<double>;
using Samples = std::vector<ProbeSample>;
using Clock = std::chrono::steady_clock;

constexpr std::size_t specimens_wanted = 4;
constexpr unsigned most_specimens_tried = 16;
// A sweep calls the source hundreds of times at high q, where one with inner integrals can be very slow. Sweeps that
// would not end within this time are left out. A source in closed form needs a few hundredths of it.
constexpr std::chrono::seconds time_for_sweeps{2};
// Relative differences that count. The first allows for a source whose inner integrals are coarse. The second is for a
// value that should not have been read at all.
constexpr double clear_difference = 1e-3;
constexpr double any_difference = 1e-6;

Vector polar(double length, double theta, double phi) {
    const double across = length * std::sin(theta);
    return {across * std::cos(phi), across * std::sin(phi), length * std::cos(theta)};
}

Vector scaled(Vector q, double factor) { return {q[0] * factor, q[1] * factor, q[2] * factor}; }

double component_of(Vector q, ParticleAxis axis) {
    if (axis == ParticleAxis::Across) return std::hypot(q[0], q[1]);
    return axis == ParticleAxis::None ? std::hypot(q[0], q[1], q[2]) : std::abs(q[static_cast<std::size_t>(axis) - 1]);
}

// The model's tests on one specimen. Wherever the source refuses a sample, a test finds nothing.
class SpecimenCheck {
public:
    SpecimenCheck(const Definition& model, const Probe& probe, const Specimen& specimen)
        : model_(model), probe_(probe), specimen_(specimen), length_(specimen.length()) {
        for (const double phase : {0.7, 3.1, 11.3, 29.0}) {
            for (const Vector direction : directions()) scattered_.push_back(scaled(direction, phase / length_));
        }
        typical_ = intensities(specimen, scattered_);
        // An amplitude's errors are squared.
        const double double_noise = model.form == Form::Amplitude ? 1e-16 : 1e-13;
        for (const double value : typical_)
            noise_ = std::max(noise_, std::abs(value) * (probe.is_double ? double_noise : 1e-6));
    }

    [[nodiscard]] bool is_accepted() const { return !typical_.empty(); }

    void run(Clock::time_point deadline) {
        deadline_ = deadline;
        for (std::size_t entry = 0; entry < model_.entries.size(); ++entry) {
            if (!specimen_.uses(entry)) check_is_unread(entry);
        }
        for (const std::size_t entry : model_.sizes) {
            if (!specimen_.uses(entry)) continue;
            check_factors(entry);
            check_set_up(entry, "give it dispersible = false");
            check_rounding(entry);
            check_scaling(entry);
            check_stretch(entry);
        }
        for (const std::size_t entry : model_.slds) {
            if (probe_.pattern && model_.magnetic) check_set_up(entry, "set magnetic = false");
        }
        if (model_.bounded && model_.is_jittered(probe_.pattern)) check_inversion();
        if (is_directional()) std::ranges::for_each(model_.mirrors, [&](const Formula& one) { check_mirrors(one); });
        if (model_.bounded) check_extent();
        if (model_.bounded && model_.is_averaged(probe_.pattern)) check_angular_extents();
        if (model_.hard_spheres) check_hard_spheres();
    }

private:
    // ---- Calling the source

    [[nodiscard]] bool is_directional() const {
        return model_.is_averaged(probe_.pattern) || model_.is_jittered(probe_.pattern);
    }

    // Unit vectors near each axis and between them. They miss the axes, where a careless source divides by zero.
    [[nodiscard]] std::vector<Vector> directions() const {
        if (is_directional()) return {polar(1, 1.4, 0.2), polar(1, 1.35, 1.4), polar(1, 0.2, 0.9), polar(1, 0.9, 0.7)};
        if (model_.symmetry != Symmetry::Detector) return {{0, 0, 1}};
        if (!probe_.pattern) return {{1, 0, 0}};
        return {polar(1, pi / 2, 0.2), polar(1, pi / 2, 1.4)};
    }

    [[nodiscard]] static Samples samples_of(const Specimen& specimen, std::span<const Vector> qs) {
        Samples samples;
        for (const Vector q : qs) samples.push_back({q, specimen.values()});
        return samples;
    }

    // F², or nothing if the source refuses a sample.
    [[nodiscard]] Numbers intensities(const Samples& samples) const {
        Numbers found;
        for (const Numbers& answer : probe_.evaluate(samples)) {
            Numbers terms(model_.terms, 1);
            for (std::size_t index = 0; index < answer.size(); ++index) terms[index % model_.terms] *= answer[index];
            const double sum = std::reduce(terms.begin(), terms.end());
            found.push_back(model_.form == Form::Averages    ? terms[1]
                            : model_.form == Form::Amplitude ? sum * sum
                                                             : sum);
        }
        return found;
    }

    [[nodiscard]] Numbers intensities(const Specimen& specimen, std::span<const Vector> qs) const {
        return intensities(samples_of(specimen, qs));
    }

    // The same, or nothing if that would pass the deadline. The last sample is timed first, at q that double up to its
    // own.
    [[nodiscard]] Numbers sweep(const Samples& samples) const {
        if (Clock::now() > deadline_) return {};
        const ProbeSample& last = samples.back();
        const double phase = component_of(last.q, ParticleAxis::None) * length_;
        for (int halvings = std::max(std::ilogb(phase / 50), 0); halvings >= 0; --halvings) {
            const Clock::time_point start = Clock::now();
            probe_.evaluate(Samples{{scaled(last.q, std::ldexp(1.0, -halvings)), last.values}});
            if (start + (Clock::now() - start) * std::ssize(samples) > deadline_) return {};
        }
        return intensities(samples);
    }

    // An average sees only the hemisphere of positive qc, so a source need not be right on the other.
    [[nodiscard]] Numbers intensities_around(std::size_t count, const std::function<Vector(double)>& q_at) const {
        std::vector<Vector> qs;
        for (std::size_t k = 0; k < count; ++k) {
            const Vector q = q_at(2 * pi * (static_cast<double>(k) + 0.5) / static_cast<double>(count));
            qs.push_back(q[2] < 0 ? scaled(q, -1) : q);
        }
        return sweep(samples_of(specimen_, qs));
    }

    [[nodiscard]] bool differ(const Numbers& one, const Numbers& other, double relative) const {
        if (one.size() != other.size()) return false;
        return !std::ranges::equal(one, other, [&](double a, double b) {
            return std::abs(a - b) <= relative * (std::abs(a) + std::abs(b)) + noise_ / clear_difference;
        });
    }

    [[nodiscard]] const ParameterSpec& spec_of(std::size_t entry) const {
        return model_.specs[model_.entries[entry].spec];
    }
    [[nodiscard]] const std::string& name_of(std::size_t entry) const { return model_.entries[entry].info.name; }

    [[noreturn]] void refuse(std::string_view fault, std::string_view cure) const {
        throw ModelError(fmt::format("the source of {} contradicts its table: {} (seen with {}); {}", model_.info.name,
                                     fault, specimen_.description(), cure));
    }

    // ---- Who reads what

    void check_is_unread(std::size_t entry) const {
        if (!differ(typical_, intensities(specimen_.nudged(entry), scattered_), any_difference)) return;
        refuse(fmt::format("it reads {}, which lies beyond the count in 'length_control'", name_of(entry)),
               "stop its loop at that count, or leave the key out");
    }

    // A size that just one factor lists is summed within that factor, and the others see only its central value.
    void check_factors(std::size_t entry) const {
        const auto owner = model_.owner(model_.entries[entry].spec);
        if (!owner || model_.factors.size() == 1) return;
        const auto before = probe_.evaluate(samples_of(specimen_, scattered_));
        const auto after = probe_.evaluate(samples_of(specimen_.nudged(entry), scattered_));
        for (std::size_t sample = 0; sample < after.size(); ++sample) {
            for (std::size_t index = 0; index < model_.factors.size() * model_.terms; ++index) {
                const double change = std::abs(after[sample][index] - before[sample][index]);
                if (index / model_.terms == *owner || change <= any_difference * std::abs(before[sample][index]))
                    continue;
                const std::string& size = spec_of(entry).info.name;
                refuse(fmt::format("the factor {} reads {}, but does not list it",
                                   model_.factors[index / model_.terms].function, size),
                       fmt::format("add \"{}\" to its list in [factors]", size));
            }
        }
    }

    void check_set_up(std::size_t entry, std::string_view other_cure) const {
        if (!model_.failures) return;
        Samples samples = samples_of(specimen_, scattered_);
        for (ProbeSample& sample : samples) sample.set_up_values = specimen_.nudged(entry).values();
        if (!differ(typical_, intensities(samples), any_difference)) return;
        refuse(fmt::format("set_up runs once for each parameter set, but reads {}, which varies within one",
                           name_of(entry)),
               fmt::format("move that work out of set_up, or {}", other_cure));
    }

    // ---- Sizes

    // One node stands for all the values that round to a count, which is exact only if F² is linear across them.
    void check_rounding(std::size_t entry) const {
        const Rounding rounding = spec_of(entry).rounding;
        if (rounding == Rounding::None) return;
        const double middle = rounded(specimen_.values()[entry], rounding) + (rounding == Rounding::Down ? 0.5 : 0);
        const ParameterInfo& info = model_.entries[entry].info;
        if (middle - 0.4 < info.low || middle + 0.4 > info.high) return;
        Numbers ends = intensities(specimen_.with(entry, middle - 0.4), scattered_);
        const Numbers upper = intensities(specimen_.with(entry, middle + 0.4), scattered_);
        if (ends.size() != upper.size()) return;
        std::ranges::transform(ends, upper, ends.begin(), [](double a, double b) { return std::midpoint(a, b); });
        if (!differ(ends, intensities(specimen_.with(entry, middle), scattered_), clear_difference)) return;
        refuse(fmt::format("it does not round {} as 'whole' says", info.name), "correct that key, or leave it out");
    }

    void check_scaling(std::size_t entry) const {
        const std::size_t power = spec_of(entry).scales;
        const Specimen other = specimen_.nudged(entry);
        const double ratio = other.values()[entry] / specimen_.values()[entry];
        if (power == 0 || !std::isnormal(ratio)) return;
        std::vector<Vector> qs = scattered_;
        for (Vector& q : qs) q = scaled(q, 1 / ratio);
        Numbers rescaled = intensities(other, qs);
        for (double& value : rescaled) value /= std::pow(ratio, 2 * power);
        if (!differ(typical_, rescaled, clear_difference)) return;
        refuse(fmt::format("F is not {0}^{1} times a function of q {0}, as 'scales' says", name_of(entry), power),
               "correct that key, or leave it out");
    }

    void check_stretch(std::size_t entry) const {
        const ParameterSpec& spec = spec_of(entry);
        if (!spec.stretch) return;
        const std::vector<Vector> all = directions();
        if (std::ranges::any_of(
                all, [&](Vector direction) { return oscillates_faster(entry, direction, ParticleAxis::None); })) {
            refuse(fmt::format("F² oscillates faster with {} than its stretch = \"{}\" allows", name_of(entry),
                               spec.stretch->text()),
                   "raise that key, or leave it out");
        }
        if (spec.along == ParticleAxis::None || !is_directional()) return;
        // Directions in which the declared component of q is the smaller part.
        for (const Vector direction : {polar(1, 1.25, 0.3), polar(1, 1.25, 1.25), polar(1, 0.3, 0.8)}) {
            if (component_of(direction, spec.along) > 0.5 || !oscillates_faster(entry, direction, spec.along)) continue;
            refuse(fmt::format("{} acts through more of q than the component that 'along' names", name_of(entry)),
                   "correct that key, or leave it out");
        }
    }

    // Sweeps a size over a third of its value each way, at a q that is high enough for many oscillations.
    [[nodiscard]] bool oscillates_faster(std::size_t entry, Vector direction, ParticleAxis along) const {
        const ParameterInfo& info = model_.entries[entry].info;
        const double value = specimen_.values()[entry];
        const Interval range{std::max(value - std::abs(value) / 3, info.low),
                             std::min(value + std::abs(value) / 3, info.high)};
        const double stretch =
            specimen_.with(entry, range.low).largest(*spec_of(entry).stretch, specimen_.with(entry, range.high));
        const double q = window_phase / (stretch * range.length() * component_of(direction, along));
        // Beyond this phase, rounding errors would look like oscillations.
        if (!(q > 0 && q * length_ < (probe_.is_double ? 2e4 : 1e3))) return false;
        Samples samples(window_samples, {scaled(direction, q), specimen_.values()});
        for (std::size_t k = 0; k < window_samples; ++k) {
            samples[k].values[entry] = range.low + range.length() * static_cast<double>(k) / (window_samples - 1);
        }
        const Numbers values = sweep(samples);
        return !values.empty() && exceeds_bandwidth(values, noise_);
    }

    // ---- Shape

    // The look-up table of a jittered particle holds only even harmonics.
    void check_inversion() const {
        std::vector<Vector> opposite = scattered_;
        for (Vector& q : opposite) q = scaled(q, -1);
        if (!differ(typical_, intensities(specimen_, opposite), clear_difference)) return;
        refuse("F² differs between q and -q, which a 'symmetry' of axial or triaxial rules out",
               "in 2D the components of q may be negative, so mind their signs");
    }

    void check_mirrors(const Formula& formula) const {
        const double mirrors = specimen_.value_of(formula);
        if (model_.symmetry != Symmetry::Triaxial || !(mirrors > no_mirrors)) return;
        for (const double plane : {0.0, pi / mirrors}) {
            std::vector<Vector> images = scattered_;
            for (Vector& q : images) {
                const double across = std::hypot(q[0], q[1]);
                const double azimuth = 2 * plane - std::atan2(q[1], q[0]);
                q = {across * std::cos(azimuth), across * std::sin(azimuth), q[2]};
            }
            if (!differ(typical_, intensities(specimen_, images), clear_difference)) continue;
            refuse(fmt::format("mirrors = \"{}\" needs a mirror plane at an azimuth of {:.4g} degrees, and F² has none",
                               formula.text(), plane * 180 / pi),
                   "correct that key, or leave it out");
        }
    }

    // F² is the Fourier transform of the particle's autocorrelation, so along any ray it has no frequency above the
    // extent. The sweep starts past the central peak, which would hide the rest.
    void check_extent() const {
        constexpr double first_phase = 20;
        if (length_ != specimen_.value_of(*model_.extent)) return;
        for (const Vector direction : directions()) {
            std::vector<Vector> qs;
            for (std::size_t k = 0; k < window_samples; ++k) {
                const double phase = first_phase + window_phase * static_cast<double>(k) / (window_samples - 1);
                qs.push_back(scaled(direction, phase / length_));
            }
            const Numbers values = sweep(samples_of(specimen_, qs));
            if (values.empty() || !exceeds_bandwidth(values, noise_)) continue;
            refuse(fmt::format("the particle is larger than its 'extent' of {:.4g} Å", length_),
                   "raise that key, or leave 'bounded' out");
        }
    }

    // On circles of q, F² must have no harmonic that the orientation rules would miss.
    void check_angular_extents() const {
        constexpr std::size_t count = 384;
        const auto exceeds = [&](double phase, const std::optional<Formula>& extent, double extra, auto q_at) {
            const double narrow = extent ? phase * std::max(specimen_.value_of(*extent), 0.0) / length_ : phase;
            const double degree = sas_highest_degree(phase, narrow, harmonic_margin(1e-5)) + extra;
            const Numbers values =
                intensities_around(count, [&](double angle) { return q_at(phase / length_, angle); });
            return !values.empty() && exceeds_degree(values, degree, noise_);
        };
        const auto meridian = [](double q, double angle) { return polar(q, angle, 0.7); };
        const auto parallel = [](double q, double angle) { return polar(q, 1.4, angle); };
        if (model_.polar_extent && exceeds(100, model_.polar_extent, 0, meridian)) {
            refuse("F² varies faster with the polar angle than 'polar_extent' allows",
                   "raise that key, or leave it out");
        }
        if (model_.symmetry != Symmetry::Triaxial) return;
        const double extra = model_.azimuth_phase ? specimen_.value_of(*model_.azimuth_phase) : 0;
        if (exceeds(2, model_.azimuth_extent, extra, parallel)) {
            refuse("F² varies with the azimuth even at small q, by more than 'azimuth_phase' allows",
                   "raise that key, or leave 'bounded' out");
        }
        if (model_.azimuth_extent && exceeds(100, model_.azimuth_extent, extra, parallel)) {
            refuse("F² varies faster with the azimuth than 'azimuth_extent' allows", "raise that key, or leave it out");
        }
    }

    // The Percus-Yevick S from Baxter's factor function (Aust. J. Phys. 21, 563, 1968), in units of the diameter.
    void check_hard_spheres() const {
        const double diameter = 2 * specimen_.values()[0];
        const double fraction = specimen_.values()[1];
        const double a = (1 + 2 * fraction) / std::pow(1 - fraction, 2);
        const double b = -1.5 * fraction / std::pow(1 - fraction, 2);
        std::vector<Vector> qs;
        Numbers expected;
        for (const double phase : {0.5, 3.0, 6.5, 9.0}) {
            std::complex<double> factor = 1;
            for (const auto& [x, weight] : legendre_rule(16)) {
                const double r = (1 + x) / 2;
                factor -= 12 * fraction * weight * (a * (r * r - 1) / 2 + b * (r - 1)) * std::polar(1.0, phase * r);
            }
            qs.push_back({0, 0, phase / diameter});
            expected.push_back(1 / std::norm(factor));
        }
        if (!differ(expected, intensities(specimen_, qs), clear_difference)) return;
        refuse("S is not the Percus-Yevick one, as 'hard_spheres' says", "leave that key out");
    }

    const Definition& model_;
    const Probe& probe_;
    const Specimen& specimen_;
    double length_;
    std::vector<Vector> scattered_;  // a few q of various sizes and directions
    Numbers typical_;                // F² there
    Clock::time_point deadline_;
    double noise_ = 0;  // what rounding may add to F²
};

}  // namespace

bool has_declarations(const Definition& model) {
    const auto declares = [](const ParameterSpec& spec) {
        return spec.stretch || spec.length_control || spec.rounding != Rounding::None;
    };
    return model.factors.size() > 1 || model.failures || model.bounded || model.hard_spheres ||
           !model.mirrors.empty() || std::ranges::any_of(model.specs, declares);
}

void check_declarations(const Definition& model, const Probe& probe) {
    std::size_t accepted = 0;
    Clock::time_point deadline;
    for (unsigned number = 0; number < most_specimens_tried && accepted < specimens_wanted; ++number) {
        const Specimen specimen(model, number);
        SpecimenCheck check(model, probe, specimen);
        if (!check.is_accepted()) continue;
        // The first call has compiled the kernel, so the clock starts only now.
        if (accepted == 0) deadline = Clock::now() + time_for_sweeps;
        check.run(deadline);
        ++accepted;
    }
}

}  // namespace clprog::sas::detail
