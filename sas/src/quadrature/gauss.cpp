#include "quadrature/gauss.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace clprog::sas::detail {
namespace {

using std::numbers::pi;

struct Legendre {
    double value;  // of P_n(cos angle)
    double slope;  // with respect to the angle
};

// The recurrence runs on differences, which stay accurate near the pole.
Legendre by_recurrence(std::size_t degree, double angle) {
    const double drop = -2 * std::pow(std::sin(angle / 2), 2);
    double value = 1;
    double step = 0;
    for (std::size_t index = 0; index < degree; ++index) {
        const auto k = static_cast<double>(index);
        step = ((2 * k + 1) * drop * value + k * step) / (k + 1);
        value += step;
    }
    return {value, static_cast<double>(degree) * (drop * value + step) / std::sin(angle)};
}

// Stieltjes' series, which is good to rounding where n sin(angle) exceeds 40.
Legendre by_series(double n, double angle) {
    const double sine = std::sin(angle);
    const double cosine = std::cos(angle);
    const double z = n + 0.75;
    const double gamma_ratio = (1 - 1 / (64 * z * z) + 21 / (8192 * std::pow(z, 4))) / std::sqrt(z);
    double size = gamma_ratio * std::sqrt(2 / (pi * sine));
    double wave_cos = std::cos((n + 0.5) * angle - pi / 4);
    double wave_sin = std::sin((n + 0.5) * angle - pi / 4);
    Legendre sum{0, 0};
    for (int index = 0; index < 30 && std::abs(size) > 1e-17 * gamma_ratio; ++index) {
        const double m = index + 0.5;
        sum.value += size * wave_cos;
        sum.slope -= size * ((n + m) * wave_sin + m * cosine / sine * wave_cos);
        size *= m * m / ((m + 0.5) * (n + m + 1) * 2 * sine);
        wave_sin = wave_sin * sine - cosine * std::exchange(wave_cos, wave_cos * sine + wave_sin * cosine);
    }
    return sum;
}

}  // namespace

Rule polar_rule(std::size_t count) {
    const auto n = static_cast<double>(2 * count);
    Rule rule;
    rule.reserve(count);
    for (std::size_t k = 0; k < count; ++k) {
        const double guess = pi * (static_cast<double>(k) + 0.75) / (n + 0.5);
        double angle = guess + 1 / (8 * (n + 0.5) * (n + 0.5) * std::tan(guess));
        const bool interior = n > 100 && n * std::sin(angle) > 40;
        Legendre at{};
        for (int iteration = 0; iteration < (interior ? 2 : 4); ++iteration) {
            at = interior ? by_series(n, angle) : by_recurrence(2 * count, angle);
            angle -= at.value / at.slope;
        }
        rule.push_back({angle, 2 / (at.slope * at.slope)});
    }
    return rule;
}

Rule legendre_rule(std::size_t order) {
    Rule rule;
    for (const auto& [angle, weight] : polar_rule(order / 2)) {
        rule.push_back({-std::cos(angle), weight / 2});
        rule.push_back({std::cos(angle), weight / 2});
    }
    std::ranges::sort(rule);
    return rule;
}

}  // namespace clprog::sas::detail
