#include <numbers>

#include "support.hpp"

using namespace sas_test;

namespace {

constexpr MultipleScattering slab{.sample_thickness = 0.2, .wavelength = 10};
constexpr double strength = 0.2 * 10 * 10;

Curve thick(std::vector<double> q, Transmission transmission = Transmission::Direct) {
    Curve points{.q = std::move(q), .multiple_scattering = slab};
    points.multiple_scattering->transmission = transmission;
    return points;
}

}  // namespace

TEST_CASE("a Gaussian scatters into a series of ever wider Gaussians") {
    const double rg = 80;
    std::vector<double> q = log_spaced(1e-4, 0.08, 30);
    q.push_back(0);
    for (const double tau : {0.01, 1.0, 12.0}) {
        CAPTURE(tau);
        const double height = tau / (strength / (2 * std::numbers::pi) * 1.5 / (rg * rg));
        std::vector<double> want;
        for (const double point : q) {
            double sum = 0;
            double term = height / tau;
            for (int n = 1; n < 80; ++n) sum += (term *= tau / n) / n * std::exp(-std::pow(point * rg, 2) / (3 * n));
            want.push_back(sum * std::exp(-tau) + 0.001);
        }
        const Result result = evaluator("guinier", thick(q, Transmission::Total))({{"rg", rg}, {"scale", height}});
        CHECK(result.warnings.empty());
        CHECK_THAT(result.properties.at("tau"), WithinRel(tau, 1e-6));
        check_close(result.intensity, want, 1e-5);
    }
}

TEST_CASE("tau of spheres includes their Porod tail, which keeps its height under the total transmission") {
    const Parameters set{{"radius", 4000.0}, {"radius_pd", 0.2}, {"scale", 0.004}, {"background", 0.0}};
    const std::vector<double> far{0.1, 0.2, 0.3};
    const Result result = evaluator("sphere", thick(far, Transmission::Total))(set);
    // The mean of R⁴ over that of R³.
    const double radius = 4000 * (1 + 6 * 0.04 + 3 * 0.0016) / (1 + 3 * 0.04);
    CHECK_THAT(result.properties.at("tau"), WithinRel(1.5e-4 * 0.004 * 25 * strength * radius, 1e-5));
    CHECK(result.warnings.empty());
    check_close(result.intensity, curve("sphere", set, far), 1e-3);
}

TEST_CASE("tau follows a tail that is slower than Porod's") {
    const ModelText slow{
        "slow",
        "",
        {{"slow.cl", "real intensity(real q, const Parameters* p) { return pow(1 + 2500 * q * q, (real)-1.25); }"}}};
    const Result result = Evaluator(Model("slow", {slow}), thick(log_spaced(0.002, 0.3, 9), Transmission::Total))({});
    CHECK_THAT(result.properties.at("tau"), WithinRel(strength / (2 * std::numbers::pi) * 2 / 2500, 1e-3));
    CHECK(result.warnings.empty());
}

TEST_CASE("resolution follows multiple scattering, and the background follows both") {
    const Parameters set{{"radius", 300.0}, {"scale", 0.1}, {"background", 2.0}};
    Curve smeared = thick({0.02});
    smeared.slit_width = {0.005};
    std::vector<double> within(400);
    for (std::size_t k = 0; k < within.size(); ++k) within[k] = 0.015 + (static_cast<double>(k) + 0.5) * 0.01 / 400;
    double mean = 0;
    for (const double value : intensity("sphere", set, thick(within))) mean += value / 400;
    check_close(intensity("sphere", set, smeared), {mean}, 1e-4);
}

TEST_CASE("an independent set keeps its bits beside others, and chi-squared includes the multiple scattering") {
    Curve points = thick(log_spaced(0.002, 0.2, 20));
    points.dq = {0.0005};
    Evaluator spheres = evaluator("sphere@hardsphere", points);
    const Parameters fixed{{"radius_pd", 0.1}, {"sld", 5.0}, {"structure_factor_mode", 3.0}};
    Batch batch = spheres.bind(fixed, {"radius"}, {.independent = true});
    std::vector<double> alone(20);
    std::vector<double> together(60);
    std::vector<Status> status(3);
    batch.evaluate(std::vector{100.0}, alone, std::span(status).first(1));
    const std::vector radii{30.0, 100.0, 400.0};
    batch.evaluate(radii, together, status);
    CHECK(std::ranges::equal(alone, std::span(together).subspan(20, 20)));

    batch.set_data(alone, std::vector(20, 1.0));
    std::vector<double> chi2(3);
    batch.chi2(radii, chi2, status);
    CHECK(chi2[0] > 1);
    CHECK(chi2[1] == 0);
}

TEST_CASE("multiple scattering runs in double precision, and says so") {
    Evaluator single = evaluator("sphere", thick({0.01, 0.3}), {.precision = clprog::Precision::Single});
    REQUIRE(single.notices().size() == 1);
    CHECK_THAT(single.notices()[0], ContainsSubstring("multiple scattering"));
    CHECK(single({}).intensity == evaluator("sphere", thick({0.01, 0.3}))({}).intensity);
}

TEST_CASE("an intensity that has no finite tau is refused with the cause") {
    const Curve points = thick({0.01, 0.1});
    CHECK_THROWS_WITH(intensity("lorentz", {}, points), ContainsSubstring("falls too slowly"));
    CHECK_THROWS_WITH(intensity("porod", {}, points), ContainsSubstring("diverges too fast at q = 0"));
    CHECK_THROWS_WITH(intensity("sphere", {{"scale", 1e3}}, points),
                      ContainsSubstring("scale must put the model in 1/cm"));
    CHECK_THROWS_WITH(intensity("sphere", {}, Curve{.q = {0.1}, .multiple_scattering = MultipleScattering{0.1, 0}}),
                      ContainsSubstring("wavelength is 0"));
}
