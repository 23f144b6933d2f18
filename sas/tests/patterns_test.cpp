#include <array>

#include "host.hpp"
#include "support.hpp"

using namespace sas_test;
using host::pi;

namespace {

using Vector = std::array<double, 3>;

const Pattern pixels{.qx = {0.01, -0.04, 0.0, 0.09}, .qy = {0.02, 0.03, -0.07, 0.11}};

// The transpose of a right-handed rotation about an axis.
Vector unturn(Vector v, std::size_t axis, double degrees) {
    const std::size_t i = (axis + 1) % 3;
    const std::size_t j = (axis + 2) % 3;
    const double c = std::cos(degrees * pi / 180);
    const double s = std::sin(degrees * pi / 180);
    const Vector old = v;
    v[i] = c * old[i] + s * old[j];
    v[j] = c * old[j] - s * old[i];
    return v;
}

Vector in_particle_frame(std::size_t pixel, Vector view, Vector jitter) {
    const Vector viewed =
        unturn(unturn(unturn({pixels.qx[pixel], pixels.qy[pixel], 0}, 2, view[1]), 1, view[0]), 2, view[2]);
    return unturn(unturn(unturn(viewed, 0, jitter[1]), 1, jitter[0]), 2, jitter[2]);
}

}  // namespace

TEST_CASE("view angles and jitter turn the particle") {
    std::vector<double> want;
    for (std::size_t pixel = 0; pixel < pixels.qx.size(); ++pixel) {
        double sum = 0;
        double total = 0;
        for (const double theta : {-40.0, 0.0, 40.0}) {
            for (const double phi : {-15.0, 15.0}) {
                for (const double psi : {10.0, 35.0}) {
                    const Vector q = in_particle_frame(pixel, {70, 25, -50}, {theta, phi, psi});
                    const double weight = std::cos(theta * pi / 180);
                    sum += weight * std::pow(3 * host::ball(std::hypot(20 * q[0], 45 * q[1], 10 * q[2]), 1), 2);
                    total += weight;
                }
            }
        }
        want.push_back(sum / total * 20 * 45 * 10 / host::ball_volume(1));
    }
    const Parameters set{{"radius_equat_major", 45.0},
                         {"theta", 70.0},
                         {"phi", 25.0},
                         {"psi", -50.0},
                         {"theta_pd", 40.0},
                         {"theta_pd_n", 3.0},
                         {"theta_pd_type", "uniform"},
                         {"phi_pd", 5.0},
                         {"phi_pd_n", 2.0},
                         {"psi_pd", WeightTable{{10, 35}, {1, 1}}}};
    check_close(intensity("triaxial_ellipsoid", set, pixels), want, 1e-9);
}

TEST_CASE("continuous jitter over the whole sphere gives the 1D curve") {
    const Parameters set{
        {"theta_pd", 90.0}, {"theta_pd_type", "uniform"}, {"phi_pd", 180.0}, {"phi_pd_type", "uniform"}};
    std::vector<double> q;
    q.reserve(pixels.qx.size());
    for (std::size_t pixel = 0; pixel < pixels.qx.size(); ++pixel)
        q.push_back(std::hypot(pixels.qx[pixel], pixels.qy[pixel]));
    check_close(intensity("cylinder", set, pixels), curve("cylinder", {}, q));
}

TEST_CASE("only the moment across q scatters, in each spin channel") {
    const double in = 0.3;
    const double out = 0.8;
    std::vector<double> magnetic;
    std::vector<double> nuclear;
    for (std::size_t pixel = 0; pixel < pixels.qx.size(); ++pixel) {
        // The moment and the polarisation both lie along x.
        const double q = std::hypot(pixels.qx[pixel], pixels.qy[pixel]);
        const double along = 2 * std::pow(pixels.qy[pixel] / q, 2);
        const double across = 2 * pixels.qx[pixel] * pixels.qy[pixel] / (q * q);
        const double contrasts = (1 - in) * (1 - out) * std::pow(-5 - along, 2) + in * out * std::pow(-5 + along, 2) +
                                 (in * (1 - out) + (1 - in) * out) * across * across;
        nuclear.push_back(host::sphere(q, 50));
        magnetic.push_back(nuclear.back() / 25 * contrasts / out);
    }
    Parameters set{{"sld_mtheta", 90.0}, {"up_frac_i", in}, {"up_frac_f", out}};
    check_close(intensity("sphere", set, pixels), nuclear, 1e-10);
    set["sld_M0"] = 2.0;
    check_close(intensity("sphere", set, pixels), magnetic, 1e-10);
    CHECK(intensity("sphere", set, Pattern{.qx = {0}, .qy = {0}})[0] > 0);
}

TEST_CASE("the beta approximation is refused in 2D") {
    CHECK_THROWS_WITH(intensity("sphere@hardsphere", {{"structure_factor_mode", 1.0}}, pixels),
                      ContainsSubstring("1D"));
}
