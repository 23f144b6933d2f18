#include "common/formula.hpp"

#include <array>
#include <cmath>

#include "common/error.hpp"
#include "support/catch.hpp"

using namespace clprog::common;

namespace {

Interval bound(const std::string& text) {
    const std::array<std::string, 2> names{"a", "b"};
    return Formula(text, names).bound(std::array{Interval{1, 2}, Interval{-3, 4}});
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
        CHECK_THROWS_AS(bound(text), BadInput);
    }
}
