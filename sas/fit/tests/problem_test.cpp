#include "simulation.hpp"

namespace {

// Two flat lines, at 2 and at 6, of four points each with an error of 1.
const std::string two_levels = R"(version = 1
model = "line"
[values]
slope = 0
background = 0
level = {}
[derived]
sum = "a.intercept + b.intercept"
[[data]]
name = "a"
values = { intercept = { formula = "level" } }
points = { q = [1, 2, 3, 4], intensity = [1, 3, 1, 3], error = [1, 1, 1, 1] }
[[data]]
name = "b"
values = { intercept = { formula = "a.intercept + step" }, step = { prior = { normal = [1, 0.5] } } }
points = { q = [1, 2, 3, 4], intensity = [6, 6, 6, 6], error = [1, 1, 1, 1] }
)";

std::string with(std::string text, const std::string& old, const std::string& replacement) {
    return text.replace(text.find(old), old.size(), replacement);
}

}  // namespace

TEST_CASE_METHOD(WarmDevice, "a linear joint fit with a prior has its closed form") {
    // The normal equations are [8 4; 4 8] (level, step) = (32, 28), and their inverse is [2 -1; -1 2] / 12.
    const ProblemFit result = fit(parse_problem(two_levels));
    REQUIRE(result.parameters.size() == 2);
    CHECK(result.parameters[1].name == "b.step");
    CHECK_THAT(result.parameters[0].value, WithinAbs(3, 0.005));
    CHECK_THAT(result.parameters[1].value, WithinAbs(2, 0.005));
    CHECK_THAT(result.parameters[1].standard_error, WithinRel(std::sqrt(1.0 / 6), 1e-6));
    CHECK_THAT(result.correlation[0][1], WithinRel(-0.5, 1e-6));
    CHECK_THAT(result.derived[0].value, WithinAbs(8, 0.01));
    CHECK_THAT(result.derived[0].standard_error, WithinRel(std::sqrt(0.5), 1e-6));
    CHECK(result.points == 8);
    CHECK_THAT(result.chi2_reduced, WithinRel(12.0 / 6, 0.01));
}

TEST_CASE("a mistake in a problem names its line and the nearest name") {
    const auto [old, replacement, place, cause] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"version = 1", "version = 2", ":1:", "only version 1"},
        {"\"line\"", "\"lime\"", ":2:", "'line'"},
        {"slope = 0", "slop = 0", ":4:", "'slope'"},
        {"slope = 0", "slope = \"steep\"", ":4:", "must be a number"},
        {"level = {}", "level = { rang = [0, 1] }", ":6:", "'range'"},
        {"level = {}", "level = { range = [1, 0] }", ":6:", "low to high"},
        {"level = {}", "level = { start = 5, range = [0, 1] }", ":6:", "outside its bounds"},
        {"level = {}", "level = { formula = \"b.intercept\" }", ":11:", "depends on itself"},
        {"+ b.intercept", "+ c.intercept", ":8:", ".intercept'?"},
        {"\"level\" }", "\"levl\" }", ":11:", "'level'"},
        {"\"level\" }", "\"level +\" }", ":11:", "expected a number"},
        {"q = [1, 2, 3, 4]", "q = [1, 2, 3]", ":12:", "3 numbers for 4"},
        {"name = \"b\"", "name = \"a\"", ":13:", "two data sets"},
        {"name = \"b\"", "nome = \"b\"", ":14:", "'name'"},
        {"[1, 0.5]", "[1, 0]", ":15:", "positive width"},
        {"[derived]", "[derived", ":7:", "expected"},
    }));
    CAPTURE(replacement);
    CHECK_THROWS_AS(parse_problem(with(two_levels, old, replacement)), InputError);
    CHECK_THROWS_WITH(parse_problem(with(two_levels, old, replacement)),
                      ContainsSubstring(place) && ContainsSubstring(cause));
}

TEST_CASE_METHOD(WarmDevice, "each of many data sets finds its own size, and a Jacobian costs the same for each") {
    const Model model("sphere");
    const auto series = [&](int count) {
        Problem problem{.values = {{"scale", Free{}}, {"radius_pd", Free{}}}};
        Parameters truth{{"scale", 0.01}, {"radius_pd", 0.04}};
        for (int k = 0; k < count; ++k) {
            const std::string name = "frame" + std::to_string(k);
            const double radius = 30 + 60 * (k % 4);
            const Parameters values{{"scale", 0.01}, {"radius_pd", 0.04}, {"radius", radius}};
            problem.data.push_back(
                {name, model, simulate(model, curve(0.005, 0.15, 50), values), {{"radius", Free{}}}});
            truth[name + ".radius"] = radius;
        }
        const ProblemFit result = fit(problem);
        check_recovers(result, truth, 4);
        return fit(starting_from(problem, result), {.max_iterations = 0, .local = true}).evaluations;
    };
    CHECK(series(16) == 4 * series(4));
}

TEST_CASE_METHOD(WarmDevice, "a combination of undetermined parameters is named, and may be derived") {
    const Model model("core_shell_sphere");
    const DataSet data = simulate(Model("sphere"), curve(0.005, 0.1, 40), {{"radius", 60.0}, {"sld_solvent", 3.0}});
    const Problem problem{.data = {{.model = model, .data = data}},
                          .values = {{"sld_shell", Tie{"sld_core"}}, {"radius", Free{45}}, {"thickness", Free{12}}},
                          .derived = {{"outer", "radius + thickness"}, {"ratio", "thickness / radius"}}};
    const ProblemFit result = fit(problem);
    CHECK_THAT(all_warnings(result), ContainsSubstring("only radius + thickness is"));
    CHECK(result.derived[0].standard_error < 0.1);
    CHECK_THAT(result.derived[0].value, WithinAbs(60, 3 * result.derived[0].standard_error));
    CHECK(std::isinf(result.derived[1].standard_error));
}

TEST_CASE_METHOD(WarmDevice, "a saved problem keeps every kind of points, value and selection") {
    const DataSet scan{.title = "a \"scan\"\\",
                       .points = SpinEcho{{100, 200, 300}, {2.0}, 0.05},
                       .intensity = {-1, -2, -3},
                       .error = {1, 1, 1}};
    DataSet image{.points = Pattern{{0.1, 0.2, 0.3}, {0.1, 0, -0.1}}, .intensity = {3, 2, 1}, .error = {1, 1, 1}};
    image.flags = {0, 1, 0};
    const Problem problem{
        .data = {{"scan 1", Model("sphere"), scan, {{"scale", Free{.range = {0.1, 9}, .prior = {PriorKind::Log}}}}},
                 {"", Model("sphere"), image, {}, {.sectors = {{0, 80}}, .exclude_boxes = {{{1, 2}, {}}}}}},
        .values = {{"radius_pd", WeightTable{{40, 50}, {1, 2}}}}};
    const ProblemFit result = fit(problem);
    const std::string text = problem_text(problem, result);
    const Problem again = parse_problem(text);
    CHECK(problem_text(again, result) == text);
    CHECK(again.data[0].data.title == scan.title);
    CHECK(fit(again).points == 5);
    CHECK_THAT(fit(again).chi2_reduced, WithinRel(result.chi2_reduced, 1e-9));
}
