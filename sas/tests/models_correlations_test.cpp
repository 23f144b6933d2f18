// Structure factors, mixtures, lattices and the micromagnetic model.

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "support.hpp"

using namespace sas_test;
using std::numbers::pi;

namespace {

struct Row {
    std::string model;
    Parameters parameters;
    std::vector<double> q;
    std::vector<double> want;
};

void check_rows(const std::vector<Row>& rows, double relative) {
    for (const Row& row : rows) {
        CAPTURE(row.model);
        check_close(curve(row.model, row.parameters, row.q), row.want, relative);
    }
}

Parameters with(Parameters base, Parameters changes) {
    changes.merge(base);
    return changes;
}

void check_refused(const std::string& model, const Parameters& parameters, const std::string& cause) {
    CAPTURE(model);
    CHECK_THROWS_WITH(curve(model, parameters, {0.01}), ContainsSubstring(cause));
}

// g(r) at a quarter of a diameter, from the Fourier transform of S under a window that stays inside the core.
double core_correlation(const std::string& model, const Parameters& parameters, double volfraction) {
    constexpr int points = 3000;
    constexpr double step = 0.02;
    constexpr double window = 0.11;
    constexpr double radius = 0.25;
    std::vector<double> k(points);
    for (std::size_t i = 0; i < k.size(); ++i) k[i] = step * (static_cast<double>(i) + 0.5);
    const auto s = curve(model, with(parameters, {{"radius_effective", 0.5}, {"volfraction", volfraction}}), k);
    double sum = 0;
    for (std::size_t i = 0; i < k.size(); ++i) {
        sum += (s[i] - 1) * k[i] * std::sin(k[i] * radius) * std::exp(-0.5 * std::pow(k[i] * window, 2));
    }
    return 1 + sum * step / (12 * pi * volfraction * radius);
}

Parameters blend(double mixture) {
    return {{"case_num", mixture}, {"L1", 2.0}, {"L2", -5.0}, {"L3", 18.0}, {"N2", 400.0}, {"b3", 8.0}, {"Phi2", 0.1}};
}

}  // namespace

TEST_CASE("correlated models match converged sasmodels curves") {
    const Parameters background{{"background", 0.001}};
    check_rows({{"hardsphere", {}, {0.00205583, 0.0369827}, {0.209609669311, 0.547967513184}},
                {"squarewell", {}, {0.00194952, 0.0367159}, {0.975732224574, 0.884205520205}},
                {"stickyhardsphere", {}, {0.00197163, 0.0362161}, {0.817217457382, 0.541661220332}},
                {"hayter_msa", {}, {0.00194867, 0.0364788}, {0.0723660459019, 0.416430828529}},
                {"two_yukawa", {}, {0.00198787, 0.0355068}, {1.87863531657, 0.691644286487}},
                {"binary_hard_sphere", background, {0.00202452, 0.0366755}, {25.9125569807, 13.5249583269}},
                {"micromagnetic_FF_3D", background, {0.00197962, 0.0361405}, {7426.32796058, 600.543002344}},
                {"sc_paracrystal", background, {0.0253822, 0.121227}, {0.824667354948, 0.0158126764817}},
                {"bcc_paracrystal", background, {0.0374954, 0.176174}, {3.82807059734, 0.0124302924767}},
                {"fcc_paracrystal", background, {0.0610333, 0.276114}, {1.03686604113, 0.00110059013729}}},
               1e-7);
}

// The values are from 60-digit arithmetic: the direct correlation functions integrated, or the closed form.
TEST_CASE("structure factors and mixtures do not cancel at low q") {
    check_rows({{"hardsphere", {{"volfraction", 0.45}}, {0, 4e-4}, {0.0253479916898, 0.0253509898422}},
                {"squarewell", {}, {0, 1e-8, 1e-5}, {0.976989339842, 0.976989339842, 0.976989306609}},
                {"stickyhardsphere", {}, {0, 1e-7, 1e-5}, {0.821524485942, 0.821524485931, 0.821524374214}},
                {"binary_hard_sphere", {}, {0, 1e-8, 5e-4}, {25.8866137553, 25.8866137553, 25.8881453126}},
                {"binary_hard_sphere", {{"radius_sm", 300.0}}, {0, 0.03}, {16657.3283508, 153.94907868}},
                {"binary_hard_sphere", {{"radius_sm", 0.1}}, {0, 0.03}, {54.2022330778, 12.9944477313}}},
               1e-10);
    check_close(curve("binary_hard_sphere", {{"radius_sm", 0.0}}, {0}), {54.3539832072});
}

TEST_CASE("each fluid reduces to hard spheres") {
    const std::vector<double> q{0, 0.01, 0.06, 0.3};
    const Parameters fluid{{"radius_effective", 50.0}, {"volfraction", 0.3}};
    const auto hard = curve("hardsphere", fluid, q);
    check_close(curve("hayter_msa", with(fluid, {{"charge", 1e-6}, {"concentration_salt", 0.01}}), q), hard, 1e-10);
    check_close(curve("hayter_msa", with(fluid, {{"concentration_salt", 1e5}}), q), hard);
    check_close(curve("two_yukawa", with(fluid, {{"k1", 1e-12}, {"k2", -1e-12}}), q), hard, 1e-10);

    const Parameters smooth{{"radius_effective", 47.5}, {"volfraction", 0.3 * std::pow(0.95, 3)}, {"stickiness", 1e12}};
    check_close(curve("stickyhardsphere", smooth, q), hard, 1e-10);

    const Parameters twins{{"radius_lg", 50.0}, {"radius_sm", 50.0}, {"sld_lg", 1.0}, {"sld_sm", 1.0}};
    const Parameters spheres{{"volfraction", 0.3}, {"sld_solvent", 6.36}};
    check_close(curve("binary_hard_sphere", twins, q), curve("sphere@hardsphere", spheres, q), 1e-10);
}

TEST_CASE("an empty fluid has no structure") {
    for (const char* model : {"hardsphere", "squarewell", "stickyhardsphere", "hayter_msa", "two_yukawa"}) {
        CAPTURE(model);
        check_close(curve(model, {{"volfraction", 0.0}}, {0, 0.05}), {1, 1}, 1e-14);
    }
}

// The values are from Hayter and Penfold's coefficients, with the rescaling always tried and iterated to 1e-12.
TEST_CASE("hayter_msa rescales dilute, weakly coupled states") {
    const auto state = [](double charge) {
        return Parameters{{"radius_effective", 20.0}, {"volfraction", 0.001}, {"concentration_salt", 0.001},
                          {"temperature", 298.0},     {"dielectconst", 78.0}, {"charge", charge}};
    };
    const std::vector<double> q{0.002, 0.01, 0.03};
    check_rows({{"hayter_msa", state(3), q, {0.8318684834, 0.9012051973, 0.9819352676}},
                {"hayter_msa", state(12), q, {0.3397055151, 0.5286479217, 1.02842343}},
                {"hayter_msa", state(32), q, {0.1354766327, 0.2755955947, 1.0744987}}},
               1e-8);
}

TEST_CASE("hayter_msa is smooth enough for numerical derivatives") {
    const auto at = [](double charge) { return curve("hayter_msa", {{"charge", charge}}, {0.03})[0]; };
    const auto slope = [&](double step) { return (at(19 + step) - at(19 - step)) / (2 * step); };
    CHECK_THAT(slope(1e-7), WithinRel(slope(1e-3), 1e-5));
}

TEST_CASE("one Yukawa tail is the same by either solver") {
    // Dense and weakly charged, so that hayter_msa does not rescale.
    constexpr double diameter = 41.5;
    constexpr double charge = 5;
    constexpr double volfraction = 0.3;
    const double bjerrum = 1e10 * std::pow(1.602189e-19, 2) / (4 * pi * 8.85418782e-12 * 1.380662e-23 * 71.08 * 318.16);
    const double z = std::sqrt(24 * volfraction * charge * bjerrum / diameter);
    const double repulsion = std::pow(charge / (1 + z / 2), 2) * bjerrum / diameter;

    const std::vector<double> q{0, 0.05, 0.15, 0.4};
    const Parameters fluid{{"radius_effective", diameter / 2}, {"volfraction", volfraction}};
    const Parameters halves{{"k1", 0.3 * repulsion}, {"k2", 0.7 * repulsion}, {"z1", z}, {"z2", z + 1e-12}};
    check_close(curve("two_yukawa", with(fluid, halves), q), curve("hayter_msa", with(fluid, {{"charge", charge}}), q),
                1e-10);
}

TEST_CASE("two_yukawa takes the root that leaves the core empty") {
    struct State {
        double volfraction, k1, z1, k2, z2;
    };
    for (const State& state : {State{0.1, 6, 10, -2, 2}, State{0.2, -10, 10, 1, 0.5}, State{0.45, 30, 3, 5, 0.2},
                               State{0.15, -4, 200, 2, 60}, State{0.05, -1, 5, 3, 0.02}}) {
        CAPTURE(state.volfraction);
        const Parameters tails{{"k1", state.k1}, {"z1", state.z1}, {"k2", state.k2}, {"z2", state.z2}};
        CHECK_THAT(core_correlation("two_yukawa", tails, state.volfraction), WithinAbs(0, 1e-6));
    }
}

// The values are from inverting the matrix of ideal correlations in 120-digit arithmetic.
TEST_CASE("rpa holds in every case, down to low q") {
    const std::vector<double> q{1e-8, 0.002, 0.5};
    check_rows({{"rpa", blend(0), q, {0.0451653375, 0.0451312202717, 0.000630741013644}},
                {"rpa", blend(1), q, {3.82961563766e-13, 0.0114078096419, 0.000630621628726}},
                {"rpa", blend(2), q, {0.293728317347, 0.293431274209, 0.00322100401129}},
                {"rpa", blend(3), q, {0.226643184094, 0.243050721345, 0.00322113171761}},
                {"rpa", blend(4), q, {4.31205167041e-13, 0.0156600933409, 0.00321979345268}},
                {"rpa", blend(5), q, {0.345630309346, 0.345284185126, 0.00411101074388}},
                {"rpa", blend(6), q, {0.289575166639, 0.301884773849, 0.00411148815059}},
                {"rpa", blend(7), q, {0.0767134983403, 0.090125772608, 0.00411007691404}},
                {"rpa", blend(8), q, {0.235793550064, 0.250530058749, 0.00411300842699}},
                {"rpa", blend(9), q, {2.38189470856e-12, 0.0579430675048, 0.0041115971818}}},
               1e-10);
    check_close(curve("rpa", blend(9), {0}), {0});
    check_close(curve("rpa", with(blend(3), {{"Phi2", 0.0}}), q), curve("rpa", blend(1), q), 1e-12);
}

TEST_CASE("the micromagnetic curve is the mean of its pattern, even at low field") {
    const Parameters weak{{"Hi", 0.001}, {"D", 0.1}, {"up_i", 0.9}, {"up_f", 0.3}, {"alpha", 70.0}, {"beta", 30.0}};
    constexpr double q = 0.001;
    constexpr int azimuths = 400;
    Pattern ring;
    for (int i = 0; i < azimuths; ++i) {
        ring.qx.push_back(q * std::cos(2 * pi * i / azimuths));
        ring.qy.push_back(q * std::sin(2 * pi * i / azimuths));
    }
    double mean = 0;
    for (const double value : intensity("micromagnetic_FF_3D", weak, ring)) mean += value / azimuths;

    // The values are from sasmodels' pattern at 6000 azimuths.
    check_close({mean}, {353025.715244}, 1e-10);
    check_rows({{"micromagnetic_FF_3D", weak, {q}, {353025.715244}},
                {"micromagnetic_FF_3D", {{"Hi", 0.001}}, {1e-4, 1e-3}, {4356644.86192, 386537.230969}}},
               1e-10);
}

TEST_CASE("paracrystal averages converge on the ridges") {
    // The values are from a product rule of 4000 by 2000 directions on a twelfth of the sphere.
    const Parameters rough{{"d_factor", 0.12}};
    check_rows({{"sc_paracrystal", rough, {0.005, 0.036}, {1.81056959, 3.98881533}},
                {"bcc_paracrystal", rough, {0.005, 0.036}, {1.50407295, 13.64171059}},
                {"fcc_paracrystal", rough, {0.005, 0.036}, {1.18303813, 16.10176266}}},
               1e-7);
    // At low q only the six crossings of the ridges count, and their weight has a closed form.
    check_rows({{"sc_paracrystal", {}, {1e-8, 1e-16}, {1.03051725e11, 1.03051725e27}},
                {"bcc_paracrystal", {}, {1e-8, 1e-16}, {8.80094508e10, 8.80094508e26}},
                {"fcc_paracrystal", {}, {1e-8, 1e-16}, {6.95383315e10, 6.95383315e26}}},
               3e-7);
}

TEST_CASE("a paracrystal's curve is the mean of its pattern") {
    // The c axis lies along qx. A composite Gauss rule covers the angle from it, and psi turns the crystal about it.
    constexpr double q = 0.04;
    constexpr int panels = 200;
    Pattern meridian;
    for (int i = 0; i < 2 * panels; ++i) {
        const double node = std::floor(i / 2.0) + 0.5 + (i % 2 == 0 ? -0.5 : 0.5) / std::numbers::sqrt3;
        const double cosine = node / panels;
        meridian.qx.push_back(q * cosine);
        meridian.qy.push_back(q * std::sqrt(1 - cosine * cosine));
    }
    for (const char* model : {"sc_paracrystal", "bcc_paracrystal", "fcc_paracrystal"}) {
        CAPTURE(model);
        const Parameters crystal{{"d_factor", 0.3}, {"theta", 90.0}, {"phi", 0.0}};
        constexpr int turns = 240;
        double mean = 0;
        for (int turn = 0; turn < turns; ++turn) {
            for (const double value : intensity(model, with(crystal, {{"psi", 360.0 * turn / turns}}), meridian)) {
                mean += value / (2 * panels * turns);
            }
        }
        check_close(curve(model, crystal, {q}), {mean}, 1e-6);
    }
}

TEST_CASE("solvers and adaptive rules agree between the kernel forms") {
    if (!shared_context().device().is_cpu()) SKIP_TEST("vectors are for CPUs");
    const Curve points{.q = log_spaced(1e-4, 0.5, 11)};
    for (const char* model : {"two_yukawa", "hayter_msa", "bcc_paracrystal"}) {
        CAPTURE(model);
        check_close(intensity(model, {}, points, {.form = KernelForm::WorkGroup}),
                    intensity(model, {}, points, {.form = KernelForm::Vector}), 1e-7);
    }
}

TEST_CASE("states without a solution are refused with their cause") {
    check_refused("squarewell", {{"wellwidth", 2.0}}, "separates the fluid");
    check_refused("stickyhardsphere", {{"stickiness", 0.05}}, "separates the fluid");
    check_refused("two_yukawa", {{"k2", -5.0}}, "separates the fluid");
    check_refused("two_yukawa", {{"volfraction", 1.0}}, "below 1");
    check_refused("hayter_msa", {{"temperature", 0.0}}, "temperature must be positive");
    check_refused("hayter_msa", {{"dielectconst", -1.0}}, "dielectconst must be positive");
    check_refused("hayter_msa", {{"radius_effective", 0.0}}, "radius must be positive");
    check_refused("hayter_msa", {{"radius_effective", 3.0}, {"volfraction", 0.74}, {"charge", 200.0}}, "close packing");
    check_refused("binary_hard_sphere", {{"volfraction_lg", 0.9}}, "below 1");
    check_refused("rpa", {{"case_num", 5.0}, {"Phi1", 0.6}}, "more than 1");
    check_refused("rpa", {{"v3", 0.0}}, "molar volume");
    check_refused("micromagnetic_FF_3D", {{"D", 6.0}}, "unstable");
    check_refused("bcc_paracrystal", {{"dnn", 0.0}}, "dnn must be positive");
    check_refused("bcc_paracrystal", {{"d_factor", 0.0}}, "d_factor must be at least");
}
