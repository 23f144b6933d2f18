// One small case for each path through the kernels, in both forms. CI also runs this under Oclgrind, whose device has
// 32 KB of local memory.
#include "host.hpp"
#include "support.hpp"

using namespace sas_test;

namespace {

// Oclgrind's device is of every kind, so each form is asked for by name.
std::vector<double> in_both_forms(const std::string& model, const Parameters& set, const Points& points) {
    std::vector<double> shared = intensity(model, set, points, {.form = KernelForm::WorkGroup});
    // A GPU has only the one form, so the other runs on the CPU.
    const EvaluatorOptions vectors{.device = shared_context().device().is_cpu() ? "" : "cpu",
                                   .form = KernelForm::Vector};
    check_close(intensity(model, set, points, vectors), shared, 1e-6);
    return shared;
}

}  // namespace

TEST_CASE("ten thousand points on one size need no more local memory") {
    const Parameters set{{"radius", 5000.0}, {"radius_pd", 0.3}, {"radius_pd_n", 1e4}, {"radius_pd_type", "uniform"}};
    double square = 0;
    double volume = 0;
    for (int i = 0; i < 10000; ++i) {
        square += std::pow(5 * host::ball(0.2, 3500 + 3000 * i / 9999.0), 2);
        volume += host::ball_volume(3500 + 3000 * i / 9999.0);
    }
    check_close(in_both_forms("sphere", set, Curve{{0.2}}), {square / volume});
}

TEST_CASE("the forms agree on a smeared P@S of a factored triaxial model") {
    const Parameters set{
        {"length_a", 10.0},     {"length_b", 15.0},   {"length_c", 20.0},     {"length_a_pd", 0.1},
        {"length_a_pd_n", 3.0}, {"length_c_pd", 0.1}, {"length_c_pd_n", 2.0}, {"structure_factor_mode", 1.0}};
    // So narrow a resolution changes little.
    check_close(in_both_forms("parallelepiped@hardsphere", set, Curve{.q = {0.05, 0.06}, .dq = {0.002}}),
                curve("parallelepiped@hardsphere", set, {0.05, 0.06}), 1e-3);
}

TEST_CASE("the forms agree on a smeared, jittered, magnetic pattern") {
    const Parameters set{{"length", 60.0},    {"radius_pd", 0.1}, {"radius_pd_n", 2.0}, {"theta_pd", 5.0},
                         {"theta_pd_n", 2.0}, {"sld_M0", 1.0},    {"up_frac_i", 0.3}};
    const Pattern pixel{.qx = {0.03}, .qy = {0.02}, .dq_parallel = {1e-4}, .dq_perpendicular = {1e-4}};
    check_close(in_both_forms("cylinder", set, pixel), intensity("cylinder", set, Pattern{pixel.qx, pixel.qy}), 1e-4);
}

TEST_CASE("the forms agree where S sees each size") {
    // So narrow a distribution changes little.
    for (const double mode : {2.0, 3.0}) {
        const Parameters set{{"radius_pd", 1e-4}, {"radius_pd_n", 3.0}, {"structure_factor_mode", mode}};
        check_close(in_both_forms("sphere@hardsphere", set, Curve{{0.01, 0.06}}),
                    curve("sphere@hardsphere", {}, {0.01, 0.06}), 1e-4);
    }
}

TEST_CASE("the forms agree on multiple scattering") {
    // So thin a sample changes little.
    const Curve thin{.q = {0.01, 0.03}, .multiple_scattering = MultipleScattering{1e-4, 1}};
    check_close(in_both_forms("sphere", {}, thin), curve("sphere", {}, thin.q), 1e-3);
}
