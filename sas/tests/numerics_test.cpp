#include "quadrature/orthogonal.hpp"
#include "support.hpp"

using namespace clprog::sas::detail;

namespace {

template <class Function>
double sum_over(const Rule& rule, Function function) {
    double sum = 0;
    for (const auto& [x, weight] : rule) sum += weight * function(x);
    return sum;
}

}  // namespace

TEST_CASE("a polar rule integrates oscillations up to its order") {
    for (const std::size_t count : {10U, 50U, 51U, 400U, 20000U}) {
        CAPTURE(count);
        const Rule rule = polar_rule(count);
        const double w = 3.2 * static_cast<double>(count) - 18;
        CHECK(sum_over(rule, [](double) { return 1; }) == Approx(1).epsilon(1e-13));
        CHECK(sum_over(rule, [w](double angle) { return std::cos(w * std::cos(angle)); }) ==
              Approx(std::sin(w) / w).epsilon(0).margin(1e-12));
    }
}

TEST_CASE("a Gauss rule stands in for a longer list up to its stated frequency") {
    Rule points;
    double total = 0;
    for (int i = -17; i <= 17; ++i)
        total += points.emplace_back(QuadratureNode{i / 5.0, std::exp(-i * i / 50.0 + i / 9.0)}).weight;
    for (QuadratureNode& point : points) point.weight /= total;
    OrthogonalPolynomials polynomials(points);
    REQUIRE(polynomials.extend_to(28));
    for (const std::size_t order : {1U, 2U, 5U, 12U, 28U}) {
        CAPTURE(order);
        const auto wave = [w = polynomials.resolved_frequency(order, 1e-9)](double x) { return std::cos(w * x + 1); };
        CHECK(sum_over(polynomials.gauss_rule(order), wave) == Approx(sum_over(points, wave)).epsilon(0).margin(1e-9));
    }
}

TEST_CASE("repeated points support no more nodes than there are places") {
    Rule points;
    for (int i = 0; i < 30; ++i) points.push_back({static_cast<double>(i % 3), 1.0 / 30});
    CHECK_FALSE(OrthogonalPolynomials(points).extend_to(3));
}
