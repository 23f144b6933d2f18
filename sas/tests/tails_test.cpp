// Distributions whose smallest particles count, against closed forms and plain sums.
#include <complex>
#include <functional>

#include "host.hpp"
#include "support.hpp"

using namespace sas_test;

namespace {

using Function = std::function<double(double)>;

void check_converged(const std::string& model, Parameters parameters, const std::vector<double>& q,
                     const Function& want) {
    parameters["background"] = 0.0;
    const Result result = evaluator(model, Curve{q})(parameters);
    CHECK(result.warnings.empty());
    std::vector<double> wanted(q.size());
    std::ranges::transform(q, wanted.begin(), want);
    check_close(result.intensity, wanted);
}

// In the logarithm of the size, over `range` of that. `density` is by size.
double mean_over(double low, double high, const Function& density, const Function& function) {
    const auto integral = [&](const Function& of) {
        return host::mean(low, high, 40000,
                          [&](double y) { return std::exp(y) * density(std::exp(y)) * of(std::exp(y)); });
    };
    return integral(function) / integral([](double) { return 1; });
}

Function gaussian(double centre, double width) {
    return [=](double x) { return std::exp(-std::pow((x / centre - 1) / width, 2) / 2); };
}

Function lognormal(double median, double width) {
    return [=](double x) { return std::exp(-std::pow(std::log(x / median) / width, 2) / 2) / x; };
}

Function schulz(double mean, double width) {
    const double z = 1 / (width * width);
    return [=](double x) { return std::pow(x / mean, z - 1) * std::exp(-z * x / mean); };
}

Function coil_at(double q) {
    return [q](double rg) {
        const double x = std::pow(q * rg, 2);
        return 70 * (x < 1e-4 ? 1 - x / 3 + x * x / 12 : 2 * (std::expm1(-x) + x) / (x * x));
    };
}

}  // namespace

TEST_CASE("a broad Schulz distribution keeps the weight at its singular foot") {
    const double width = GENERATE(1.2, 1.5, 2.0, 3.0);
    CAPTURE(width);
    // The model is (1 - cos q t) / t, whose mean over a gamma distribution has a closed form.
    const double z = 1 / (width * width);
    check_converged("lamellar",
                    {{"thickness", 50.0},
                     {"thickness_pd", width},
                     {"thickness_pd_type", "schulz"},
                     {"sld", 4.0},
                     {"sld_solvent", 1.0}},
                    {0.001, 0.01, 0.1, 0.5}, [z](double q) {
                        const double mean =
                            z / (50 * (z - 1)) * (1 - std::pow(std::complex(1.0, -q * 50 / z), 1 - z).real());
                        return 4e-4 * host::pi * 9 * mean / std::pow(q, 4);
                    });
    check_converged("mono_gauss_coil", {{"rg", 50.0}, {"rg_pd", width}, {"rg_pd_type", "schulz"}}, {0.01, 0.3},
                    [=](double q) { return mean_over(-250, 11, schulz(50, width), coil_at(q)); });
}

TEST_CASE("the mean effective radius of a broad Schulz distribution is its centre") {
    const Parameters broad{{"radius", 50.0}, {"radius_pd", 1.5}, {"radius_pd_type", "schulz"}};
    const FormFactor spheres = evaluator("sphere", Curve{{0.01}}).form_factor(broad, 1);
    CHECK(spheres.effective_radius == Approx(50).epsilon(1e-6));
    CHECK(spheres.warnings.empty());
}

TEST_CASE("the lower tail is followed where the intensity falls with the size") {
    const auto fuzzy = [](const Function& density) {
        return [=](double q) {
            return curve("sphere", {{"radius", 200.0}, {"sld_solvent", 3.0}}, {q})[0] *
                   mean_over(-25, 7, density, [q](double fuzziness) { return std::exp(-std::pow(q * fuzziness, 2)); });
        };
    };
    Parameters set{{"radius", 200.0}, {"fuzziness", 30.0}, {"fuzziness_pd", 0.1}};
    check_converged("fuzzy_sphere", set, {0.01, 0.2, 0.3, 0.5}, fuzzy(gaussian(30, 0.1)));
    set["fuzziness_pd"] = 0.3;
    set["fuzziness_pd_type"] = "lognormal";
    check_converged("fuzzy_sphere", set, {0.01, 0.5}, fuzzy(lognormal(30, 0.3)));
    for (const double width : {0.12, 0.15, 0.17, 0.25}) {
        CAPTURE(width);
        check_converged("mono_gauss_coil", {{"rg", 2000.0}, {"rg_pd", width}}, {0.001, 0.1, 1},
                        [=](double q) { return mean_over(-20, 9.5, gaussian(2000, width), coil_at(q)); });
    }
}

TEST_CASE("a very broad distribution of a model that does not oscillate takes few nodes") {
    check_converged("mono_gauss_coil", {{"rg", 50.0}, {"rg_pd", 1.0}, {"rg_pd_type", "lognormal"}}, {0.001, 0.03, 1},
                    [](double q) { return mean_over(-10, 15, lognormal(50, 1), coil_at(q)); });
}
