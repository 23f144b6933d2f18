#include <array>

#include "model/formula.hpp"
#include "quadrature/orthogonal.hpp"
#include "support.hpp"

using namespace clprog::sas::detail;
using clprog::sas::ModelError;

namespace {

Interval bound(const std::string& text) {
    const std::array<std::string, 2> names{"a", "b"};
    return Formula(text, names).bound(std::array{Interval{1, 2}, Interval{-3, 4}});
}

template <class Function>
double sum_over(const Rule& rule, Function function) {
    double sum = 0;
    for (const auto& [x, weight] : rule) sum += weight * function(x);
    return sum;
}

}  // namespace

TEST_CASE("a formula follows C's precedence") {
    CHECK(bound("1 + 2 * 3 - 8 / 4 / 2").high == 6);
    CHECK(bound("-2 * -3 > 5 && !(1 == 2) ? 7 : 8").high == 7);
    CHECK(bound("max(1, 5, 2) + hypot(2, 3, 6) + floor(pi)").high == Approx(15));
}

TEST_CASE("a formula is bounded over ranges") {
    CHECK(bound("a * b").low == -6);
    CHECK(bound("a * b").high == 8);
    CHECK(bound("abs(b - a)").low == 0);
    CHECK(bound("abs(b - a)").high == 5);
    CHECK(bound("pow(b, 2)").low == 0);
    CHECK(std::isinf(bound("a / b").high));
    CHECK(bound("a >= 1").low == 1);
    CHECK(bound("a > 2").high == 0);
    CHECK(bound("a < b").low == 0);
    CHECK(bound("a < b").high == 1);
}

TEST_CASE("any number but 0 is true, as in C") {
    CHECK(bound("-a || 0").low == 1);
    CHECK(bound("-a && 2").low == 1);
    CHECK(bound("-a && 2").high == 1);
    CHECK(bound("!b").low == 0);
    CHECK(bound("!b").high == 1);
    CHECK(bound("-a ? 5 : 6").high == 5);
    const Interval holds = Formula("a", std::array<std::string, 1>{"a"}).as_condition().bound({{{-1, 0}}});
    CHECK(holds.low == 0);
    CHECK(holds.high == 1);
}

TEST_CASE("a formula has a value at a point, and tells its names") {
    const std::string text = "pow(core.radius, 2) * pi / (n > 1 ? n : 1) - hypot(3, 4.) + core.radius";
    const auto names = Formula::names(text);
    CHECK(names == std::vector<std::string>{"core.radius", "n"});
    CHECK(Formula(text, names).value(std::array{3.0, 2.0}) == Approx(4.5 * 3.141592653589793 - 2));
    CHECK(std::isnan(Formula("sqrt(-1)", {}).value({})));
}

TEST_CASE("a formula holds nothing but arithmetic") {
    for (const char* text : {"", "a +", "(a", "a b", "a; b", "c", "system(a)", "pow(a)", "a */", "1e999", "\"a\""}) {
        CAPTURE(text);
        CHECK_THROWS_AS(bound(text), ModelError);
    }
}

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
        total += points.emplace_back(Node{i / 5.0, std::exp(-i * i / 50.0 + i / 9.0)}).weight;
    for (Node& point : points) point.weight /= total;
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
