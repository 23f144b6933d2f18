// Measured resolution.
#include <numeric>

#include "support.hpp"

using namespace sas_test;

namespace {

const std::vector<double> q = log_spaced(0.001, 0.2, 30);
const Parameters spheres{{"radius", 150.0}};

Profile flat(double low, double high) { return {{low, high}, {1, 1}}; }

// Every row differs from its neighbours, as in a noisy measurement.
Profile ragged(double low, double high, int rows) {
    Profile profile;
    for (int row = 0; row < rows; ++row) {
        profile.offset.push_back(low + (high - low) * row / (rows - 1));
        profile.weight.push_back(1.2 + std::sin(row * row));
    }
    return profile;
}

// The profile as equal steps, `steps` between each two rows, with weights that sum to 1.
std::vector<std::pair<double, double>> midpoints(const Profile& profile, int steps) {
    std::vector<std::pair<double, double>> points;
    double total = 0;
    for (std::size_t row = 1; row < profile.offset.size(); ++row) {
        for (int step = 0; step < steps; ++step) {
            const double part = (step + 0.5) / steps;
            total += points
                         .emplace_back(std::lerp(profile.offset[row - 1], profile.offset[row], part),
                                       std::lerp(profile.weight[row - 1], profile.weight[row], part))
                         .second;
        }
    }
    for (auto& point : points) point.second /= total;
    return points;
}

}  // namespace

TEST_CASE("flat profiles are the slit, alone or with its other side") {
    const auto slit = intensity("sphere", spheres, Curve{.q = q, .slit_length = {0.05}, .slit_width = {0.004}});
    const Profile along = flat(-0.004, 0.004);
    for (const Curve& same : {Curve{.q = q, .resolution_profile = {along}, .length_profile = {flat(0, 0.05)}},
                              Curve{.q = q, .slit_width = {0.004}, .length_profile = {flat(-0.05, 0.05)}},
                              Curve{.q = q, .slit_length = {0.05}, .resolution_profile = {along}}}) {
        check_close(intensity("sphere", spheres, same), slit, 1e-5);
    }
}

TEST_CASE("a fine table of a Gaussian, in units of dq, is the pinhole") {
    Profile gaussian;
    for (int row = 0; row <= 550; ++row) {
        const double t = gaussian.offset.emplace_back(-2.5 + row / 100.0);
        gaussian.weight.push_back(std::exp(-t * t / 2));
    }
    const auto pinhole = intensity("sphere", spheres, Curve{.q = q, .dq = {0.002}});
    check_close(intensity("sphere", spheres, Curve{.q = q, .dq = {0.002}, .resolution_profile = {gaussian}}), pinhole,
                1e-4);
    check_close(intensity("sphere", spheres, Curve{.q = q, .dq = {0.002}, .length_profile = {flat(0, 1e-6)}}), pinhole,
                1e-4);
}

TEST_CASE("long, ragged and lopsided profiles agree with a dense sum") {
    const Profile along = ragged(-0.003, 0.008, 40);
    const Profile across = ragged(-0.02, 0.06, 60);
    const std::vector<double> few{0.001, 0.012, 0.03, 0.11};
    std::vector<double> want;
    for (const double centre : few) {
        std::vector<double> radii;
        std::vector<double> weights;
        for (const auto& [t, first] : midpoints(along, 8)) {
            for (const auto& [u, second] : midpoints(across, 16)) {
                radii.push_back(std::hypot(centre + t, u));
                weights.push_back(first * second);
            }
        }
        want.push_back(
            std::inner_product(weights.begin(), weights.end(), curve("sphere", spheres, radii).begin(), 0.0));
    }
    const Curve points{.q = few, .resolution_profile = {along}, .length_profile = {across}};
    check_close(intensity("sphere", spheres, points), want, 2e-4);
}

TEST_CASE("each point may have its own profile, which is not recentred") {
    const Curve points{.q = {0.01, 0.05}, .resolution_profile = {flat(0.002, 0.002001), flat(-0.060001, -0.06)}};
    check_close(intensity("sphere", spheres, points), curve("sphere", spheres, {0.0120005, 0.0100005}), 3e-4);
}

TEST_CASE("a bad profile is refused with its cause") {
    const auto smear = [](std::vector<Profile> profiles, double slit_width = 0) {
        return intensity("sphere", {},
                         Curve{.q = q, .slit_width = {slit_width}, .resolution_profile = std::move(profiles)});
    };
    CHECK_THROWS_WITH(smear({{{0}, {1}}}), ContainsSubstring("1 rows"));
    CHECK_THROWS_WITH(smear({{{0, 1}, {1}}}), ContainsSubstring("2 offsets but 1 weights"));
    CHECK_THROWS_WITH(smear({{{0, 1, 1}, {1, 1, 1}}}), ContainsSubstring("must rise"));
    CHECK_THROWS_WITH(smear({{{0, 1}, {1, -1}}}), ContainsSubstring("weight[1] is -1"));
    CHECK_THROWS_WITH(smear({{{0, 1}, {0, 0}}}), ContainsSubstring("no positive weight"));
    CHECK_THROWS_WITH(smear({flat(0, 1), flat(0, 1)}), ContainsSubstring("2 profiles for 30 points"));
    CHECK_THROWS_WITH(smear({flat(0, 1)}, 0.01), ContainsSubstring("place of slit_width"));
}
