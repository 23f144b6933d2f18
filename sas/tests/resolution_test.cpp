#include "host.hpp"
#include "support.hpp"

using namespace sas_test;
using host::pi;

namespace {

template <class Function>
double pinhole(double q, double sigma, Function function) {
    const auto gauss = [](double t) { return std::exp(-t * t / 2); };
    return host::mean(-2.5, 3, 5000, [&](double t) { return gauss(t) * function(std::abs(q + t * sigma)); }) /
           host::mean(-2.5, 3, 5000, gauss);
}

double slit(double q, double length, double width, double radius) {
    return host::mean(-width, width, width > 0 ? 60 : 1, [=](double w) {
        // The cube puts more points near the top of the peak.
        return host::mean(0, 1, length > 0 ? 3000 : 1, [=](double t) {
            return 3 * t * t * host::sphere(std::hypot(q + w, length * t * t * t), radius);
        });
    });
}

}  // namespace

TEST_CASE("pinhole resolution is the integral, however sparse the points") {
    const Curve points{.q = {0.1, 0.001, 0.0225, 0, 0.04}, .dq = {0.008, 0.002, 0.0001, 0.001, 0}};
    std::vector<double> want;
    want.reserve(points.q.size());
    for (std::size_t i = 0; i < points.q.size(); ++i) {
        want.push_back(0.5 + pinhole(points.q[i], points.dq[i], [](double q) { return host::sphere(q, 200); }));
    }
    check_close(intensity("sphere", {{"radius", 200.0}, {"background", 0.5}}, points), want, 2e-4);
}

TEST_CASE("slit resolution is the integral, for a length, a width or both") {
    const std::vector<double> q{0, 4e-5, 7e-4, 4e-3};
    for (const auto& [length, width] : {std::pair{0.117, 0.0}, {0.0, 3e-4}, {0.117, 2e-5}, {2e-4, 1e-3}}) {
        CAPTURE(length, width);
        std::vector<double> want;
        want.reserve(q.size());
        for (const double one : q) want.push_back(slit(one, length, width, 3000));
        const Curve points{.q = q, .slit_length = {length}, .slit_width = {width}};
        check_close(intensity("sphere", {{"radius", 3000.0}}, points), want, 2e-4);
    }
}

TEST_CASE("the sampling is refined for a sharp structure factor") {
    const Parameters set{{"radius", 100.0}, {"volfraction", 0.6}};
    const Curve points{.q = {0.036, 0.066}, .dq = {0.004}};
    Evaluator sharp = evaluator("sphere@hardsphere", Curve{log_spaced(0.02, 0.09, 20001)});
    const std::vector<double> fine = sharp(set).intensity;
    const auto nearest = [&](double q) {
        return fine[static_cast<std::size_t>(std::lround(20000 * std::log(q / 0.02) / std::log(4.5)))];
    };
    check_close(evaluator("sphere@hardsphere", points)(set).intensity,
                {pinhole(0.036, 0.004, nearest), pinhole(0.066, 0.004, nearest)}, 3e-4);
}

TEST_CASE("a resolution integral that diverges says so") {
    const Result result = evaluator("porod", Curve{.q = {0.001}, .dq = {0.001}})({});
    REQUIRE(result.warnings.size() == 1);
    CHECK_THAT(result.warnings[0], ContainsSubstring("resolution"));
    CHECK(evaluator("porod", Curve{.q = {0.001}, .dq = {0.0003}})({}).warnings.empty());
}

TEST_CASE("2D resolution is the mean over the disc") {
    const Pattern points{
        .qx = {0.03, 0.002}, .qy = {-0.04, 0}, .dq_parallel = {0.006, 0.001}, .dq_perpendicular = {0.003, 0.002}};
    const auto smeared = [&](auto function) {
        std::vector<double> want;
        for (std::size_t i = 0; i < 2; ++i) {
            const double q = std::hypot(points.qx[i], points.qy[i]);
            want.push_back(3 / (1 - std::exp(-4.5)) * host::mean(0, 3, 100, [&](double r) {
                               return r * std::exp(-r * r / 2) * host::mean(0, 2 * pi, 100, [&](double angle) {
                                          return function(std::hypot(q + r * points.dq_parallel[i] * std::cos(angle),
                                                                     r * points.dq_perpendicular[i] * std::sin(angle)));
                                      });
                           }));
        }
        return want;
    };
    check_close(intensity("sphere", {{"radius", 300.0}}, points),
                smeared([](double q) { return host::sphere(q, 300); }), 2e-4);
    check_close(intensity("lorentz", {{"cor_length", 900.0}}, points),
                smeared([](double q) { return 1 / (1 + 81e4 * q * q); }), 5e-4);
}

TEST_CASE("SESANS gives a sphere's projected correlation function") {
    const double radius = 1000;
    const SpinEcho points{.length = {0, 30, 500, 1700, 2500, 40000}, .wavelength = {2}};
    std::vector<double> want;
    for (const double z : points.length) {
        const double x = std::max(z / radius, 1e-9);
        const double root = std::sqrt(std::max(1 - x * x / 4, 0.0));
        const double overlap =
            x < 2 ? root * (1 + x * x / 8) + x * x / 2 * (1 - x * x / 16) * std::log(x / (2 + 2 * root)) : 0;
        want.push_back(25e-4 * 1.5 * radius * (overlap - 1));
    }
    check_close(intensity("sphere", {{"radius", radius}, {"background", 9.0}}, points), want, 2e-4, 1e-12);
}

TEST_CASE("each SESANS point is cut at its own wavelength's acceptance") {
    const SpinEcho points{.length = {800, 800}, .wavelength = {2, 9}, .acceptance = 0.002};
    std::vector<double> want;
    for (const double wavelength : points.wavelength) {
        const double top = 2 * pi / wavelength * std::sin(0.002);
        const double seen =
            top * host::mean(0, top, 500, [](double q) { return q * ::j0(800 * q) * host::sphere(q, 1000); });
        want.push_back(seen / (2 * pi) - 25e-4 * 1.5 * 1000);
    }
    check_close(intensity("sphere", {{"radius", 1000.0}}, points), want, 2e-4);
}
