#include "resolution/disc_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "layout.hpp"
#include "quadrature/orthogonal.hpp"

namespace clprog::sas::detail {
namespace {

using std::numbers::pi;

// The highest harmonic that counts, on a circle where the pattern's phase swings by this much.
double degree_for(double phase) { return phase + 2.3 * std::cbrt(phase) + 2; }

}  // namespace

std::vector<double> disc_rule(double frequency) {
    const auto rings = static_cast<std::size_t>(degree_for(disc_radius * frequency) / 4 + 1);
    Rule squares = legendre_rule(2 * rings + 16);
    double total = 0;
    for (QuadratureNode& node : squares) {
        node.x = disc_radius * disc_radius * (1 + node.x) / 2;
        total += node.weight *= std::exp(-node.x / 2);
    }
    for (QuadratureNode& node : squares) node.weight /= total;
    OrthogonalPolynomials polynomials(squares);
    std::vector<double> samples;
    for (const auto& [square, weight] : polynomials.extend_to(rings) ? polynomials.gauss_rule(rings) : squares) {
        const double radius = std::sqrt(square);
        const int count = static_cast<int>(degree_for(radius * frequency)) + 1;
        for (int k = 0; k < count; ++k) {
            const double angle = 2 * pi * (k + 0.25) / count;
            samples.insert(samples.end(), {radius * std::cos(angle), radius * std::sin(angle), weight / count});
        }
    }
    return samples;
}

double disc_rule_size(double frequency) {
    return (degree_for(disc_radius * frequency) / 4 + 0.5) * (degree_for(2 * frequency) + 1);
}

std::vector<double> rays_rule(double frequency, double offset, double elongation) {
    // The Gaussian itself varies about as fast as a wave of this frequency.
    const double degree = degree_for((disc_radius + offset) * (frequency + 1.5));
    const Rule along_ray = legendre_rule(2 * static_cast<std::size_t>(degree / 7 + 2));
    const int rays = static_cast<int>(degree + 10 * std::min(elongation, 30.0));
    std::vector<double> samples;
    double total = 0;
    for (int ray = 0; ray < rays; ++ray) {
        const double cosine = std::cos(2 * pi * (ray + 0.25) / rays);
        const double sine = std::sin(2 * pi * (ray + 0.25) / rays);
        const double length = offset * cosine + std::sqrt(disc_radius * disc_radius - std::pow(offset * sine, 2));
        for (const auto& [x, weight] : along_ray) {
            const double distance = length * (1 + x) / 2;
            const double along = distance * cosine - offset;
            const double across = distance * sine;
            samples.insert(
                samples.end(),
                {along, across, weight * length * distance * std::exp(-(along * along + across * across) / 2)});
            total += samples.back();
        }
    }
    for (std::size_t k = SAS_SAMPLE_WEIGHT; k < samples.size(); k += SAS_SAMPLE_LENGTH) samples[k] /= total;
    return samples;
}

double mean_pixel_width(const Pattern& pattern) {
    double sum = 0;
    for (std::size_t pixel = 0; pixel < pattern.qx.size(); ++pixel) {
        sum += std::pow(std::max(pattern.dq_parallel[pixel], pattern.dq_perpendicular[pixel]), 2);
    }
    return std::sqrt(sum / static_cast<double>(pattern.qx.size()));
}

}  // namespace clprog::sas::detail
