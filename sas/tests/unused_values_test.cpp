#include "support.hpp"

using namespace sas_test;

namespace {

struct Request {
    std::string model;
    Points points;
    Parameters fixed;
    std::vector<std::string> varying{};
};

std::vector<UnusedValue> unused_in(const Request& request) {
    return unused_values(Model(request.model), request.points, request.fixed, request.varying);
}

void check_reported(const Request& request, const std::string& name, const std::string& cure, bool changes_result) {
    CAPTURE(request.model, name);
    const std::vector<UnusedValue> found = unused_in(request);
    REQUIRE(found.size() == 1);
    CHECK(found[0].name == name);
    CHECK_THAT(found[0].message, ContainsSubstring(cure));
    CHECK(found[0].changes_result == changes_result);
}

}  // namespace

TEST_CASE("a value whose loss changes the result is named, with its cure") {
    const auto check = [](const Request& request, const std::string& name, const std::string& cure) {
        check_reported(request, name, cure, true);
    };
    const WeightTable sizes{{10, 20}, {1, 1}};
    check({"sphere@hardsphere", Curve{}, {{"radius_effective", 50.0}}}, "radius_effective", "radius_effective_mode=0");
    check({"dab+sphere@hardsphere", Curve{}, {}, {"B_radius_effective"}}, "B_radius_effective",
          "B_radius_effective_mode=0");
    check({"sphere", Curve{}, {{"sld_M0", 2.0}}}, "sld_M0", "2D pattern");
    check({"sphere", SpinEcho{}, {}, {"sld_M0"}}, "sld_M0", "2D pattern");
    check({"cylinder", Curve{}, {{"theta", 10.0}}}, "theta", "2D pattern");
    check({"cylinder", SpinEcho{}, {{"phi_pd", 10.0}}}, "phi_pd", "2D pattern");
    check({"parallelepiped", Pattern{}, {{"orientation_type", "onsager"}, {"psi", 5.0}}}, "psi", "orientation law");
    check({"sphere", SpinEcho{}, {{"background", 0.1}}}, "background", "leave it out");
    check({"core_multi_shell", Curve{}, {{"n", 2.4}, {"thickness3", 5.0}}}, "thickness3", "set n to 3");
    check({"core_multi_shell", Curve{}, {{"thickness2_pd", 0.1}}}, "thickness2_pd", "set n to 2");
    check({"core_multi_shell", Pattern{}, {{"sld2_M0", 1.0}}}, "sld2_M0", "set n to 2");
    check({"sphere", Curve{}, {{"radius_pd", sizes}, {"radius_pd_type", "schulz"}}}, "radius_pd_type", "table");
    check({"sphere", Curve{}, {{"radius_pd", sizes}, {"radius", 15.0}}}, "radius", "table");
}

TEST_CASE("a value that only qualifies what is switched off is harmless") {
    const auto check = [](const Request& request, const std::string& name, const std::string& cure) {
        check_reported(request, name, cure, false);
    };
    check({"sphere", Curve{}, {{"radius_pd_n", 35.0}}}, "radius_pd_n", "give radius_pd");
    check({"sphere", Curve{}, {{"radius_pd_type", "schulz"}}}, "radius_pd_type", "give radius_pd");
    check({"sphere", Curve{}, {{"radius_pd", 0.1}, {"radius_pd_n", 1.0}}}, "radius_pd", "leave radius_pd_n out");
    check({"sphere", Curve{}, {{"radius_pd", 0.1}, {"radius_pd_type", "uniform"}, {"radius_pd_nsigma", 2.0}}},
          "radius_pd_nsigma", "uniform");
    check({"sphere", Pattern{}, {{"sld_mtheta", 30.0}}}, "sld_mtheta", "sld_M0");
    check({"sphere", Pattern{}, {{"up_frac_i", 1.0}}}, "up_frac_i", "_M0");
}

TEST_CASE("a value that is used, or is at its default, is not reported") {
    const std::vector<Request> requests{
        {"sphere@hardsphere", Curve{}, {{"radius_effective", 30.0}, {"radius_effective_mode", 0.0}}},
        {"lorentz@hardsphere", Curve{}, {{"radius_effective", 30.0}}},
        {"cylinder", Curve{}, {{"theta", 60.0}, {"theta_pd", 0.0}, {"theta_pd_n", 35.0}, {"sld_M0", 0.0}}},
        {"cylinder", Pattern{}, {{"theta", 10.0}, {"phi_pd", 5.0}, {"sld_mphi", 20.0}, {"up_frac_i", 1.0}}, {"sld_M0"}},
        {"sphere", Curve{}, {{"radius_pd_type", "schulz"}}, {"radius_pd"}},
        {"sphere", SpinEcho{}, {{"background", 0.0}}},
        {"core_multi_shell", Curve{}, {{"thickness3", 5.0}}, {"n"}},
    };
    for (const Request& request : requests) {
        CAPTURE(request.model);
        CHECK(unused_in(request).empty());
    }
}

TEST_CASE("a curve may have slit points and pinhole points") {
    const std::vector<double> both =
        intensity("sphere", {}, Curve{.q = {0.001, 0.05}, .dq = {0, 0.002}, .slit_length = {0.1, 0}});
    check_close(both,
                {intensity("sphere", {}, Curve{.q = {0.001}, .slit_length = {0.1}})[0],
                 intensity("sphere", {}, Curve{.q = {0.05}, .dq = {0.002}})[0]},
                1e-4);
    CHECK_THROWS_WITH(evaluator("sphere", Curve{.q = {0.1}, .dq = {0.01}, .slit_length = {0.1}}),
                      ContainsSubstring("both"));
}
