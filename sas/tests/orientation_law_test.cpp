#include "support.hpp"

using namespace sas_test;

namespace {

// A spiral of pixels, at every azimuth.
Pattern spiral(const std::vector<double>& q) {
    Pattern pixels;
    for (const double size : q) {
        const auto azimuth = static_cast<double>(pixels.qx.size());
        pixels.qx.push_back(size * std::cos(azimuth));
        pixels.qy.push_back(size * std::sin(azimuth));
    }
    return pixels;
}

Parameters law(const char* type, double kappa, Parameters others = {}) {
    others.insert({{"orientation_type", type}, {"orientation_kappa", kappa}, {"theta", 70.0}, {"phi", 25.0}});
    return others;
}

}  // namespace

TEST_CASE("with no alignment a pattern is the curve, for any symmetry") {
    const std::vector<double> q = log_spaced(0.003, 0.1, 12);
    for (const char* model : {"cylinder", "parallelepiped"}) {
        for (const char* type : {"maier_saupe", "onsager"}) {
            CAPTURE(model, type);
            check_close(intensity(model, law(type, 0), spiral(q)), curve(model, {}, q));
        }
    }
}

TEST_CASE("the order parameter is reported, under its model's prefix") {
    const auto order = [](const char* type, double kappa) {
        return evaluator("cylinder", spiral({0.01}))(law(type, kappa)).properties.at("order_parameter");
    };
    CHECK_THAT(order("maier_saupe", 4.444), WithinAbs(0.6, 1e-4));
    CHECK_THAT(order("maier_saupe", -1e5), WithinAbs(-0.5 + 0.75e-5, 1e-9));
    for (const double kappa : {0.5, 6.313, 1e4}) {
        CHECK_THAT(order("onsager", kappa), WithinAbs(1 - 3 / (kappa * std::tanh(kappa)) + 3 / (kappa * kappa), 1e-9));
    }
    const Result sum = evaluator("sphere+cylinder", spiral({0.01}))({{"B_orientation_type", "onsager"}});
    REQUIRE(sum.properties.size() == 1);
    CHECK_THAT(sum.properties.at("B_order_parameter"), WithinAbs(0, 1e-12));
}

TEST_CASE("a very strong law is the aligned particle, magnetised too") {
    const Pattern pixels = spiral(log_spaced(0.003, 0.02, 12));
    const Parameters aligned{{"theta", 70.0}, {"phi", 25.0}, {"length", 100.0}, {"sld_M0", 2.0}, {"up_frac_i", 0.3}};
    check_close(intensity("cylinder", law("onsager", 1e6, aligned), pixels), intensity("cylinder", aligned, pixels),
                1e-5);
}

TEST_CASE("a large pattern, which takes a table, agrees with its pixels one by one") {
    const std::vector<double> q = log_spaced(0.002, 0.15, 4000);
    const Pattern all = spiral(q);
    for (const auto& [model, set] :
         {std::pair{"cylinder", law("maier_saupe", 25, {{"radius_pd", 0.1}})},
          std::pair{"ellipsoid", law("maier_saupe", -8)}, std::pair{"parallelepiped", law("onsager", 10)}}) {
        CAPTURE(model);
        const auto many = intensity(model, set, all);
        for (std::size_t pixel = 499; pixel < q.size(); pixel += 500) {
            check_close({many[pixel]}, intensity(model, set, Pattern{{all.qx[pixel]}, {all.qy[pixel]}}), 2e-6);
        }
    }
}

TEST_CASE("the laws' parameters are listed apart, and refused where they have no meaning") {
    const Model rods("cylinder");
    CHECK(rods.parameter("orientation_kappa").extra);
    CHECK(std::ranges::count(rods.parameters(), true, &ParameterInfo::extra) == 2);
    const Pattern pixel = spiral({0.01});
    CHECK_THROWS_WITH(curve("cylinder", law("onsager", 3), {0.01}), ContainsSubstring("is for 2D patterns"));
    CHECK_THROWS_WITH(intensity("cylinder", law("onsager", 3, {{"phi_pd", 5.0}}), pixel),
                      ContainsSubstring("leave out phi_pd"));
    CHECK_THROWS_WITH(intensity("cylinder", law("onsager", -3), pixel), ContainsSubstring("limits of its law"));
    CHECK_THROWS_WITH(intensity("cylinder", {{"orientation_kappa", 3.0}}, pixel),
                      ContainsSubstring("needs orientation_type"));
    CHECK_THROWS_WITH(intensity("sphere", {{"orientation_type", "onsager"}}, pixel), ContainsSubstring("no parameter"));
}
