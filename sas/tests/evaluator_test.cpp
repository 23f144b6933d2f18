#include <algorithm>
#include <cstdlib>
#include <limits>
#include <thread>

#include "host.hpp"
#include "support.hpp"

using namespace sas_test;
using clprog::Precision;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

const Curve two_points{{0.01, 0.2}};

Parameters dispersed(double radius, double count) {
    return {{"radius", radius}, {"radius_pd", 0.1}, {"radius_pd_n", count}, {"length_pd", 0.2}, {"length_pd_n", count}};
}

}  // namespace

TEST_CASE("a bad model names its fault") {
    CHECK_THROWS_WITH(Model("cylindre"), ContainsSubstring("did you mean 'cylinder'"));
    CHECK_THROWS_WITH(Model("sphere+"), ContainsSubstring("missing"));
    CHECK_THROWS_WITH(Model("sphere@cylinder"), ContainsSubstring("not a structure factor"));
    CHECK_THROWS_WITH(Model("sphere@hardsphere@hardsphere"), ContainsSubstring("more than one"));
    CHECK_THROWS_AS(Model("absent.toml"), ModelError);
}

TEST_CASE("a bad parameter names its fault, and the evaluator still works") {
    Evaluator sphere = evaluator("sphere", two_points);
    const std::vector<std::pair<Parameters, std::string>> faults{
        {{{"radiuss", 1.0}}, "did you mean 'radius'"},
        {{{"radius", -1.0}}, "outside its limits"},
        {{{"radius", not_a_number}}, "not a finite number"},
        {{{"radius", "big"}}, "must be a number"},
        {{{"sld_pd", 0.1}}, "takes no dispersity"},
        {{{"radius_pd", -0.1}}, "radius_pd = -0.1"},
        {{{"radius_pd_n", 2.5}}, "whole number"},
        {{{"radius_pd_type", "schultz"}}, "did you mean 'schulz'"},
        {{{"radius_pd", WeightTable{{1, 2}, {1}}}}, "2 values but 1 weights"},
        {{{"radius_pd", WeightTable{{1}, {0}}}}, "no positive weight"},
        {{{"radius_pd", 0.1}, {"radius_pd_n", 2.0}, {"radius_pd_type", "rectangle"}}, "no point"},
        {{{"radius", 1e200}}, "no finite value at q = 0.01"},
    };
    for (const auto& fault : faults) CHECK_THROWS_WITH(sphere(fault.first), ContainsSubstring(fault.second));
    CHECK(sphere({}).intensity[0] == Approx(host::sphere(0.01, 50) + 0.001));
}

TEST_CASE("bad points and options are refused") {
    CHECK_THROWS_WITH(evaluator("sphere", Curve{{0.1, -0.1}}), ContainsSubstring("q[1] is -0.1"));
    CHECK_THROWS_WITH(evaluator("sphere", Curve{{not_a_number}}), ContainsSubstring("q[0] is nan"));
    CHECK_THROWS_WITH(evaluator("sphere", Curve{.q = {1, 2, 3}, .dq = {1, 2}}), ContainsSubstring("2 values for 3"));
    CHECK_THROWS_WITH(evaluator("sphere", Curve{.q = {1}, .dq = {1}, .slit_length = {1}}), ContainsSubstring("both"));
    CHECK_THROWS_WITH(evaluator("sphere", Pattern{.qx = {1}}), ContainsSubstring("qy has 0"));
    CHECK_THROWS_WITH(evaluator("sphere", SpinEcho{.length = {1}}), ContainsSubstring("wavelength"));
    CHECK_THROWS_WITH(evaluator("sphere", two_points, {.tolerance = 0}), ContainsSubstring("tolerance"));
    CHECK_THROWS_WITH(evaluator("sphere", two_points, {.precision = Precision::Half}), ContainsSubstring("half"));
    CHECK(evaluator("sphere", Curve{})({}).intensity.empty());
}

TEST_CASE("too much work is refused with its figure") {
    CHECK_THROWS_WITH(curve("cylinder", {{"length", 1e9}}, {0.5}), ContainsSubstring("1.25e+08 polar angles"));
    CHECK_THROWS_WITH(curve("sphere", {{"radius", 1e8}, {"radius_pd", 0.3}}, {0.5}),
                      ContainsSubstring("limit is 4000000"));
}

TEST_CASE("one bad set does not spoil the others") {
    const std::vector<Parameters> sets{dispersed(20, 9), {{"radius", -1.0}}, {{"length", 1e12}}, dispersed(35, 4)};
    for (const Curve& points : {two_points, Curve{.q = two_points.q, .dq = {0.002}}}) {
        Evaluator cylinder = evaluator("cylinder", points);
        const std::vector<Result> results = cylinder.evaluate_many(sets);
        check_close(results[0].intensity, cylinder(sets[0]).intensity, points.dq.empty() ? 1e-12 : 1e-4);
        CHECK_THAT(results[1].error, ContainsSubstring("radius"));
        CHECK_THAT(results[2].error, ContainsSubstring("limit"));
        CHECK(results[2].intensity.empty());
        check_close(results[3].intensity, cylinder(sets[3]).intensity, points.dq.empty() ? 1e-12 : 1e-4);
    }
}

TEST_CASE("more sets than one pass holds keep their order") {
    std::vector<Parameters> sets;
    sets.reserve(5000);
    for (int set = 0; set < 5000; ++set) sets.push_back({{"radius", 10 + set / 100.0}, {"background", 0.0}});
    const std::vector<Result> results = evaluator("sphere", two_points).evaluate_many(sets);
    for (const int set : {0, 4095, 4096, 4999}) {
        CHECK(results[static_cast<std::size_t>(set)].intensity[0] == Approx(host::sphere(0.01, 10 + set / 100.0)));
    }
}

TEST_CASE("an unsafe model runs in double with a notice") {
    Evaluator mixed = evaluator("sphere@hardsphere", two_points, {.precision = Precision::Single});
    REQUIRE(mixed.notices().size() == 1);
    CHECK_THAT(mixed.notices()[0], ContainsSubstring("hardsphere"));
    check_close(mixed({}).intensity, evaluator("sphere@hardsphere", two_points)({}).intensity, 1e-4);
}

TEST_CASE("a long evaluation reports progress, can be stopped, and leaves the evaluator whole") {
    std::vector<double> fractions;
    const auto stop_at_once = [&](double fraction) {
        fractions.push_back(fraction);
        return false;
    };
    Evaluator rods = evaluator("cylinder", Curve{log_spaced(0.1, 1, 2000)}, {.progress = stop_at_once});
    CHECK_THROWS_AS(rods({{"length", 1e4}, {"length_pd", 0.1}, {"length_pd_n", 1e5}}), Interrupted);
    REQUIRE(fractions.size() == 1);
    CHECK((fractions[0] > 0 && fractions[0] < 1));
    CHECK(rods({}).intensity[0] == Approx(curve("cylinder", {{"background", 0.001}}, {0.1})[0]));
}

TEST_CASE("a repeated call is one upload, two launches and one readback, with the same bits") {
    Evaluator cylinder = evaluator("cylinder", Curve{log_spaced(0.001, 0.5, 50)});
    const Result first = cylinder(dispersed(20, 35));
    const clprog::Statistics before = shared_context().statistics();
    CHECK(cylinder(dispersed(20, 35)).intensity == first.intensity);
    const clprog::Statistics after = shared_context().statistics();
    CHECK(after.uploads - before.uploads == 1);
    CHECK(after.launches - before.launches == 2);
    CHECK(after.downloads - before.downloads == 1);
    CHECK(after.allocations == before.allocations);

    CHECK(intensity("cylinder", dispersed(70, 11), two_points).size() == 2);
    CHECK(shared_context().statistics().builds == after.builds);
}

TEST_CASE("a model that was used before is not compiled again, though no evaluator is alive") {
    const auto builds_after_use = [] {
        CHECK(Evaluator(Model("guinier"), two_points)({}).intensity.size() == 2);
        return clprog::Context::shared(evaluation_device()).statistics().builds;
    };
    const std::size_t builds = builds_after_use();
    CHECK(builds > 0);
    CHECK(builds_after_use() == builds);
}

TEST_CASE("evaluators work side by side in threads") {
    const Model model("cylinder");
    const std::vector<double> want = evaluator("cylinder", two_points)(dispersed(20, 9)).intensity;
    std::vector<int> agreed(4);
    {
        std::vector<std::jthread> threads;
        threads.reserve(agreed.size());
        for (int& count : agreed) {
            threads.emplace_back([&] {
                Evaluator mine(model, two_points);
                for (int call = 0; call < 100; ++call) count += mine(dispersed(20, 9)).intensity == want ? 1 : 0;
            });
        }
    }
    CHECK(agreed == std::vector<int>(4, 100));
}

TEST_CASE("SAS_OPENCL chooses the device unless the caller does") {
    if (std::getenv("CLPROG_DEVICE") != nullptr || std::getenv("SAS_OPENCL") != nullptr) SKIP_TEST("a device is set");
    ::setenv("SAS_OPENCL", "no-such-device", 1);
    CHECK_THROWS_AS(evaluation_device(), clprog::DeviceError);
    CHECK(evaluation_device("cpu").is_cpu());
    ::setenv("SAS_OPENCL", "none", 1);
    CHECK(evaluation_device().is_cpu());
    ::unsetenv("SAS_OPENCL");
}
