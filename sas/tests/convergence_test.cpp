// Converged or warned: requests whose sums no fixed rule would get right, against the plain sums of host.hpp.
#include <functional>

#include "host.hpp"
#include "support.hpp"

using namespace sas_test;
using clprog::Precision;
using host::pi;

namespace {

using Function = std::function<double(double)>;

// Over a lognormal size, in its logarithm.
double lognormal_mean(double median, double width, int pairs, const Function& function) {
    return 19 / std::sqrt(2 * pi) * host::mean(-8, 11, pairs, [&](double z) {
               return std::exp(-z * z / 2) * function(median * std::exp(width * z));
           });
}

double lognormal_spheres(double q, double median, double width) {
    return lognormal_mean(median, width, 20000, [q](double r) { return std::pow(5 * host::ball(q, r), 2); }) /
           (host::ball_volume(median) * std::exp(4.5 * width * width));
}

double worst_error(const std::vector<double>& got, const std::vector<double>& want) {
    double worst = 0;
    for (std::size_t point = 0; point < want.size(); ++point)
        worst = std::max(worst, std::abs(got[point] / want[point] - 1));
    return worst;
}

Result checked(const Model& model, Parameters parameters, Points points) {
    parameters.try_emplace("background", 0.0);
    Result result = Evaluator(model, std::move(points))(parameters);
    CHECK(result.warnings.empty());
    return result;
}

}  // namespace

TEST_CASE("the error follows the tolerance, four steps a decade") {
    const std::vector<double> q{0.003, 0.02, 0.11};
    std::vector<double> spheres;
    std::vector<double> rods;
    for (const double one : q) {
        spheres.push_back(lognormal_spheres(one, 100, 0.25));
        rods.push_back(lognormal_mean(300, 0.2, 150,
                                      [one](double length) {
                                          return host::axial_mean(one, 2000, [=](double qab, double qc) {
                                              return std::pow(3 * host::rod(qab, qc, 20, length), 2);
                                          });
                                      }) /
                       (pi * 400 * 300 * std::exp(0.02)));
    }
    for (int step = 4; step <= 44; ++step) {
        const double tolerance = std::pow(10.0, -step / 4.0);
        for (const Precision precision : {Precision::Double, Precision::Single}) {
            CAPTURE(tolerance, precision);
            const double allowed = tolerance + (precision == Precision::Single ? 2e-5 : 0);
            const EvaluatorOptions options{.precision = precision, .tolerance = tolerance};
            const Parameters sphere{{"radius", 100.0}, {"radius_pd", 0.25}, {"radius_pd_type", "lognormal"}};
            CHECK(worst_error(intensity("sphere", sphere, Curve{q}, options), spheres) <= allowed);
            const Parameters rod{{"length", 300.0}, {"length_pd", 0.2}, {"length_pd_type", "lognormal"}};
            CHECK(worst_error(intensity("cylinder", rod, Curve{q}, options), rods) <= allowed);
        }
    }
}

TEST_CASE("a broad powder ends in Porod's law") {
    const Parameters powder{{"radius", 1000.0}, {"radius_pd", 0.8}, {"radius_pd_type", "lognormal"}};
    const std::vector<double> values = checked(Model("sphere"), powder, Curve{log_spaced(0.001, 0.5, 200)}).intensity;
    // At high q the oscillations have averaged out, which leaves 1 + 1 / (q R)².
    const double surface = 3 / (1000 * std::exp(2.5 * 0.64));
    CHECK(values.back() ==
          Approx(25e-4 * 2 * pi * surface / std::pow(0.5, 4) * (1 + 4e-6 / std::exp(1.28))).epsilon(3e-7));
}

TEST_CASE("a model that declares no extent is converged all the same") {
    const ModelText plain{"plain",
                          R"(parameters = [{ name = "radius", default = 1, limits = [0, inf], kind = "size" }])",
                          {{"plain.cl", R"(
        scalar form_volume(const Parameters* p) { return 4 * PI / 3 * cube(p->radius); }
        real intensity(real q, const Parameters* p) { return square(5e-2 * form_volume(p) * sphere_shape(5 * q * p->radius)); })"}}};
    const Parameters set{{"radius", 100.0}, {"radius_pd", 0.1}, {"radius_pd_type", "lognormal"}};
    check_close(checked(Model("plain", {plain}), set, Curve{{0.02, 0.31}}).intensity,
                {lognormal_spheres(0.1, 100, 0.1), lognormal_spheres(1.55, 100, 0.1)});
}

TEST_CASE("a kink in the effective radius is resolved") {
    // The mean of min(20, L / 2), where L / 2 is Gaussian about 20 with a width of 2.
    const Parameters set{{"length", 40.0}, {"length_pd", 0.1}};
    const FormFactor form = evaluator("cylinder", Curve{{0.1}}).form_factor(set, 5);
    CHECK(form.effective_radius == Approx(20 - 2 / std::sqrt(2 * pi)).epsilon(2e-7));
    CHECK(form.warnings.empty());
}

TEST_CASE("a continuous count is the mixture of its whole numbers") {
    WeightTable counts;
    for (int n = 2; n < 19; ++n) {
        counts.values.push_back(n);
        counts.weights.push_back(std::erf((n - 9.5) / std::sqrt(2.0)) - std::erf((n - 10.5) / std::sqrt(2.0)));
    }
    check_close(
        checked(Model("multilayer_vesicle"), {{"n_shells", 10.0}, {"n_shells_pd", 0.1}}, Curve{{0.01, 0.3}}).intensity,
        curve("multilayer_vesicle", {{"n_shells_pd", counts}}, {0.01, 0.3}));
}

TEST_CASE("SESANS keeps the small part of a mixture") {
    const Parameters set{{"A_radius", 2e4}, {"A_scale", 0.01}, {"B_radius", 10.0}, {"B_scale", 3.0}};
    check_close(checked(Model("sphere+sphere"), set, SpinEcho{{5e4}, {2}}).intensity, {-25e-4 * 1.5 * (200 + 30)},
                5e-4);
}

TEST_CASE("jitter is followed into its tail where a ridge lies there") {
    const Parameters set{{"radius", 2.0}, {"length", 3000.0}, {"theta", 60.0}, {"phi", 0.0}, {"theta_pd", 12.0}};
    const auto weight = [](double x) { return std::exp(-std::pow(x * 15 / pi, 2) / 2) * std::abs(std::cos(x)); };
    const double mean = host::mean(-pi / 2, pi / 2, 20000, [&](double x) {
        return weight(x) * std::pow(3 * host::rod(0.2 * std::cos(pi / 3 + x), 0.2 * std::sin(pi / 3 + x), 2, 3000), 2);
    });
    check_close(checked(Model("cylinder"), set, Pattern{{0.2}, {0}}).intensity,
                {mean / host::mean(-pi / 2, pi / 2, 20000, weight) / (pi * 4 * 3000)});
}

TEST_CASE("a whole detector, which takes a table, agrees with a few of its pixels, which do not") {
    const Parameters rods{{"length", 600.0},  {"theta", 75.0},  {"phi", 20.0},
                          {"theta_pd", 12.0}, {"phi_pd", 25.0}, {"radius_pd", 0.1}};
    const Parameters boxes{{"radius_a", 100.0}, {"radius_a_pd", 0.2}};
    Pattern detector;
    for (int k = 0; k < 20000; ++k) {
        detector.qx.push_back(1e-5 * k * std::cos(k));
        detector.qy.push_back(1e-5 * k * std::sin(k));
    }
    const std::vector<double> pattern = intensity("cylinder", rods, detector);
    const std::vector<double> q = log_spaced(0.001, 0.2, 20000);
    const std::vector<double> scaled = curve("truncated_octahedron", boxes, q);
    for (const std::size_t k : {0U, 1U, 777U, 9000U, 19999U}) {
        check_close({pattern[k]}, intensity("cylinder", rods, Pattern{{detector.qx[k]}, {detector.qy[k]}}));
        check_close({scaled[k]}, curve("truncated_octahedron", boxes, {q[k]}));
    }
}

TEST_CASE("a magnetic pixel whose resolution holds the origin") {
    // At the centre of a round disc, the moment that counts goes as sin² of the azimuth, and the mean of sin⁴ is 3/8.
    const Parameters set{{"radius", 1.0}, {"sld", 6.0}, {"sld_M0", 5.0}, {"sld_mtheta", 90.0}};
    const Pattern centre{.qx = {0}, .qy = {0}, .dq_parallel = {0.002}, .dq_perpendicular = {0.002}};
    check_close(checked(Model("sphere"), set, centre).intensity, {host::sphere(0, 1) * 3 / 8}, 1e-4);
}

TEST_CASE("a mean that diverges is warned of, and one that converges is not") {
    const Result stack = evaluator("lamellar_stack_caille", Curve{{0.01}})({{"d_spacing_pd", 0.4}});
    CHECK_THAT(stack.warnings.at(0), ContainsSubstring("diverges"));
    checked(Model("core_shell_bicelle_elliptical"), {{"x_core_pd", 0.1}}, Curve{{0.01, 0.1}});
}

TEST_CASE("a resolution that is past its limit is refused before any work") {
    Evaluator usans = evaluator("sphere", Curve{.q = log_spaced(0.001, 0.5, 5000), .slit_length = {0.5}});
    const std::size_t launches = shared_context().statistics().launches;
    CHECK_THROWS_WITH(usans({{"radius", 1e5}}), ContainsSubstring("weights"));
    CHECK(shared_context().statistics().launches == launches);
}
