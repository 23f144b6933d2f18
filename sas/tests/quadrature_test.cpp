// The rules against closed forms. Nothing here needs a device.
#include <complex>
#include <numbers>

#include "layout.hpp"
#include "quadrature/axis_series.hpp"
#include "quadrature/continuous.hpp"
#include "quadrature/polar_rules.hpp"
#include "quadrature/rule_family.hpp"
#include "support/catch.hpp"

using namespace clprog::sas::detail;
using std::numbers::pi;

namespace {

using Complex = std::complex<double>;

constexpr double e_folds = 17;

Complex mean_wave(const Rule& rule, double frequency) {
    Complex sum = 0;
    double total = 0;
    for (const auto& [x, weight] : rule) {
        sum += std::polar(weight, frequency * x);
        total += weight;
    }
    return sum / total;
}

Complex exact_wave(const Density& density, double w) {
    const double s = density.skew;
    if (density.shape == DistributionShape::Gaussian) return std::exp(-w * w / 2);
    if (density.shape == DistributionShape::Boltzmann) return 1 / (1 + w * w);
    if (density.shape == DistributionShape::Uniform) return w == 0 ? 1 : std::sin(w) / w;
    return std::pow(Complex(1, -w * s), -1 / (s * s)) * std::polar(1.0, -w / s);
}

const std::vector<Density> densities{
    {DistributionShape::Gaussian},
    {DistributionShape::Boltzmann},
    {.shape = DistributionShape::Uniform, .limits = {-1, 1}},
    {.shape = DistributionShape::Schulz, .skew = 0.15, .limits = {-1 / 0.15, Density::infinity}},
    {.shape = DistributionShape::Schulz, .skew = 0.5, .limits = {-2, Density::infinity}}};

}  // namespace

TEST_CASE("every level of a rule family gives its distribution's characteristic function") {
    for (const Density& density : densities) {
        const RuleFamily family = build_family({.frequency = 3000,
                                                .density = density,
                                                .range = significant_range(density, {}, e_folds),
                                                .e_folds = e_folds});
        for (double frequency = 0; frequency < 3000; frequency = 1.07 * frequency + 0.1) {
            CAPTURE(density.shape, density.skew, frequency);
            CHECK(std::abs(mean_wave(family.rule_for(frequency, 0), frequency) - exact_wave(density, frequency)) <
                  3e-7);
        }
    }
}

TEST_CASE("a continuous rule takes little more than one node for each wavelength") {
    for (const Density& density : densities) {
        const Interval range = significant_range(density, {}, e_folds);
        CHECK(static_cast<double>(ContinuousRules(density, range, {}, e_folds).rule(5000).size()) <
              1.05 * 5000 * range.length() / (2 * pi));
    }
}

TEST_CASE("a tail reaches as far as the integrand's growth needs") {
    const Density lognormal{
        .shape = DistributionShape::Lognormal, .skew = 0.8, .limits = {-1 / 0.8, Density::infinity}};
    const Growth growth{.relative_width = 0.8, .power = 6};
    double moment = 0;
    double total = 0;
    for (const auto& [x, weight] :
         ContinuousRules(lognormal, significant_range(lognormal, growth, e_folds), growth, e_folds).rule(0)) {
        moment += weight * std::pow(1 + 0.8 * x, 6);
        total += weight;
    }
    CHECK(moment / total == Approx(std::exp(18 * 0.64)).epsilon(2e-7));
}

TEST_CASE("a count's nodes weigh what rounds to them") {
    const RuleFamily family = build_family({.kind = Recipe::Kind::Counts,
                                            .levels = Recipe::Levels::One,
                                            .range = {-7, 7},
                                            .e_folds = e_folds,
                                            .first_cell = {-9, -3}});
    REQUIRE(family.longest().size() == 3);
    CHECK(family.longest()[1].weight == Approx(std::erf(3 / std::numbers::sqrt2)).epsilon(1e-9));
}

TEST_CASE("the standard polar rules lie where the kernels look for them") {
    const std::vector<double> table = standard_polar_table(700);
    for (uint needed = 1; needed <= 700; ++needed) {
        const SasPolarRule rule = sas_polar_rule(needed);
        REQUIRE(rule.count >= needed);
        REQUIRE(std::size_t{SAS_NODE_LENGTH} * (rule.start + rule.count) <= table.size());
        double mean_square = 0;
        for (std::size_t node = rule.start; node < rule.start + rule.count; ++node) {
            mean_square +=
                table[SAS_NODE_LENGTH * node + SAS_ANGLE_WEIGHT] * std::pow(table[SAS_NODE_LENGTH * node], 2);
        }
        CHECK(mean_square == Approx(1.0 / 3).epsilon(1e-12));
    }
}

TEST_CASE("a graded polar rule resolves a ridge at the equator with few nodes") {
    // The mean of sinc² over an exponential distribution of lengths is this Lorentzian.
    const double sharpness = 1e5;
    const Rule rule = graded_polar_rule({.along = {20 * sharpness, 20}}, 1, 1e-6);
    double mean = 0;
    for (const auto& [angle, weight] : rule) mean += weight / (1 + std::pow(sharpness * std::cos(angle), 2));
    CHECK(mean == Approx(std::atan(sharpness) / sharpness).epsilon(1e-8));
    CHECK(rule.size() < 250);
}

TEST_CASE("an axis series gives the means of the Legendre polynomials") {
    const Rule theta{{-0.3, 0.25}, {2.0, 0.75}};
    const Rule phi{{0.1, 0.6}, {-1.2, 0.4}};
    const std::array<double, 3> q{0.48, -0.6, 0.64};
    const AxisSeries series(theta, phi, 60, 1e-12);
    REQUIRE(series.orders() == 31);
    const std::vector<double> means = series.legendre_means({&q, 1}, 32);
    for (unsigned order = 0; order < 31; ++order) {
        double direct = 0;
        for (const QuadratureNode& t : theta) {
            for (const QuadratureNode& p : phi) {
                const double cosine =
                    q[0] * std::sin(t.x) + std::cos(t.x) * (q[2] * std::cos(p.x) - q[1] * std::sin(p.x));
                direct += t.weight * p.weight * std::legendre(2 * order, cosine);
            }
        }
        CHECK(means[order] == Approx(direct).margin(1e-12));
    }
}
