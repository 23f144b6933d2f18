#include <clprog/sas/error.hpp>
#include <clprog/sas/point_values.hpp>
#include <set>

#include "support/catch.hpp"

using namespace clprog::sas;

namespace {

using Numbers = std::vector<double>;

const Profile triangle{{-1, 0, 1}, {0, 1, 0}};
const Profile box{{-1, 1}, {1, 1}};

// Between them, these have every member.
std::vector<Points> full_points() {
    return {Curve{{1, 2}, {3, 4}, {5, 6}, {7, 8}, {triangle, box}, {box}, {{0.1, 6, Transmission::Total}}},
            Pattern{{1, 2}, {3, 4}, {5, 6}, {7, 8}}, SpinEcho{{1, 2}, {3, 4}, 0.5}};
}

}  // namespace

TEST_CASE("every field of the points survives the trip through values by name") {
    std::set<std::string_view> names;
    for (const Points& points : full_points()) {
        const PointValues values = to_values(points);
        CHECK(to_points(values).index() == points.index());
        CHECK(to_values(to_points(values)) == values);
        for (const auto& value : values) names.insert(value.first);
    }
    CHECK(names.size() == point_keys().size());
}

TEST_CASE("one number stands for every point") {
    const auto curve = std::get<Curve>(to_points({{"dq", 0.5}, {"q", Numbers{1, 2}}}));
    CHECK(curve.dq == Numbers{0.5, 0.5});
}

TEST_CASE("values that make no points are named") {
    const Numbers q{1, 2};
    CHECK_THROWS_WITH(to_points({{"qx", q}}), ContainsSubstring("as qx and qy"));
    CHECK_THROWS_WITH(to_points({{"q", q}, {"acceptance", 1.0}}),
                      "acceptance does not apply to a 1D curve; it applies only to SESANS");
    CHECK_THROWS_WITH(to_points({{"q", q}, {"wavelength", 6.0}}), ContainsSubstring("sample_thickness"));
    CHECK_THROWS_WITH(to_points({{"spin_echo_length", q}, {"acceptance", q}}), "acceptance must be one number");
}

TEST_CASE("selecting points cuts every list that has a value for each") {
    const auto curve = std::get<Curve>(select_points(full_points()[0], std::array<std::size_t, 1>{1}));
    CHECK(curve.q == Numbers{2});
    CHECK(curve.slit_width == Numbers{8});
    CHECK(curve.resolution_profile == std::vector{box});
    CHECK(curve.length_profile == std::vector{box});
    CHECK(curve.multiple_scattering.has_value());
}

TEST_CASE("a chosen resolution replaces all of the old one, and leaves the sample") {
    Points points = full_points()[0];
    override_resolution(points, {.dq_over_q = 0.25});
    CHECK(to_values(points) == PointValues{{"q", Numbers{1, 2}},
                                           {"dq", Numbers{0.25, 0.5}},
                                           {"sample_thickness", 0.1},
                                           {"wavelength", 6.0},
                                           {"transmission", "total"}});
    CHECK_THROWS_WITH(override_resolution(points, {.dq = 1, .slit_width = 1}), "give only one of dq and slit_width");

    Points pattern = Pattern{{3}, {4}};
    override_resolution(pattern, {.dq_over_q = 0.5});
    CHECK(std::get<Pattern>(pattern).dq_perpendicular == Numbers{2.5});
    CHECK_THROWS_AS(override_resolution(pattern, {.slit_length = 1}), InputError);
}
