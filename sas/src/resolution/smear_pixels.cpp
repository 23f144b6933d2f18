#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <map>
#include <numbers>

#include "limits.hpp"
#include "quadrature/gauss.hpp"
#include "resolution/smearing.hpp"

namespace clprog::sas::detail {
namespace {

constexpr double disc_radius = 3;  // in standard deviations
constexpr std::size_t most_samples = std::size_t{1} << 22;

struct Sample {
    double along, across, weight;
};

// The highest harmonic that counts, on a circle where the pattern's phase swings by this much.
double degree_for(double phase) { return phase + 2.3 * std::cbrt(phase) + 2; }

// A rule for the cut-off Gaussian, for patterns whose phase changes by `frequency` in one standard deviation:
// Gauss nodes in the squared radius, and even steps around each circle.
std::vector<Sample> disc_rule(double frequency) {
    const auto rings = static_cast<std::size_t>(degree_for(disc_radius * frequency) / 4 + 1);
    Rule squares = legendre_rule(2 * rings + 16);
    double total = 0;
    for (Node& node : squares) {
        node.x = disc_radius * disc_radius * (1 + node.x) / 2;
        total += node.weight *= std::exp(-node.x / 2);
    }
    for (Node& node : squares) node.weight /= total;
    std::vector<Sample> samples;
    for (const auto& [square, weight] : OrthogonalPolynomials(squares, rings).gauss_rule(rings)) {
        const double radius = std::sqrt(square);
        const int count = static_cast<int>(degree_for(radius * frequency)) + 1;
        for (int k = 0; k < count; ++k) {
            const double angle = 2 * std::numbers::pi * (k + 0.25) / count;
            samples.push_back({radius * std::cos(angle), radius * std::sin(angle), weight / count});
        }
    }
    return samples;
}

}  // namespace

Sampling smear_pixels(const Pattern& pattern, std::span<const std::size_t> pixels, const Fineness& fineness,
                      bool smooth_at_origin) {
    const std::vector<Sample> centre_only{{0, 0, 1}};
    std::map<int, std::vector<Sample>> rules;  // by quarter octaves of frequency
    Sampling sampling;
    for (const std::size_t pixel : pixels) {
        if (sampling.q.size() > most_samples) break;
        const double qx = pattern.qx[pixel];
        const double qy = pattern.qy[pixel];
        const double q = std::hypot(qx, qy);
        const double sigma = std::max(pattern.dq_parallel[pixel], pattern.dq_perpendicular[pixel]);
        double frequency = sigma * fineness.extent;
        if (!smooth_at_origin && sigma > 0) frequency += std::min(4 * sigma / q, 4.0);
        frequency = std::ldexp(frequency, fineness.refinement) + 0.3 * fineness.refinement;
        if (!(frequency <= limits::pixel_phase)) {
            throw InputError(fmt::format("the resolution of pixel {} times the model's size is {:.3g}; the limit is {}",
                                         pixel, frequency, limits::pixel_phase));
        }
        const auto step = static_cast<int>(std::ceil(4 * std::log2(std::max(frequency, 1e-3))));
        std::vector<Sample>& rule = rules[step];
        if (rule.empty()) rule = disc_rule(std::exp2(step / 4.0));

        const double cosine = q > 0 ? qx / q : 1;
        const double sine = q > 0 ? qy / q : 0;
        sampling.rows.insert(sampling.rows.end(), 2, static_cast<std::uint32_t>(sampling.q.size()));
        for (const Sample& sample : sigma > 0 ? rule : centre_only) {
            const double along = q + sample.along * pattern.dq_parallel[pixel];
            const double across = sample.across * pattern.dq_perpendicular[pixel];
            sampling.q.push_back(std::sqrt(along * along + across * across));
            sampling.qx.push_back(along * cosine - across * sine);
            sampling.qy.push_back(along * sine + across * cosine);
            sampling.weights.push_back(sample.weight);
        }
    }
    sampling.rows.push_back(static_cast<std::uint32_t>(sampling.q.size()));
    return sampling;
}

}  // namespace clprog::sas::detail
