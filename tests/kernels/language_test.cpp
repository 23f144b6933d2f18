#include <clprog/clprog.hpp>
#include <numeric>
#include <set>

#include "support/catch.hpp"
#include "test_kernels.hpp"

using namespace clprog;

namespace {

std::vector<test_kernels::Build> builds(bool in_half_precision) {
    std::vector<test_kernels::Build> chosen = test_kernels::self_checking_builds();
    std::erase_if(chosen, [&](const auto& build) { return (build.precision == Precision::Half) != in_half_precision; });
    return chosen;
}

void run_self_check(const test_kernels::Build& build) {
    CAPTURE(build.file, to_string(build.precision), build.options);
    if (!choose_device().supports(build.needs())) SKIP_TEST("the device lacks " << to_string(build.needs()));

    const Program program(build.source(), {.build_options = build.options});
    const auto check = program.declare("check", ArgArray<int>(), ArgScalar<int>(1), ArgLocalMemory<int>(9),
                                       ArgLocalMemory<std::int64_t>(8));
    std::vector<int> report(64);
    check(Grid{8, 4}.local(4, 2), report, keep, keep, keep);

    std::set<int> failed_lines(report.begin() + 2, report.end());
    failed_lines.erase(0);
    CAPTURE(failed_lines);
    CHECK(report[0] > 0);
    CHECK(report[1] == 0);
}

}  // namespace

TEST_CASE("OpenCL C and clbase.h mean the same on every device") {
    run_self_check(GENERATE(from_range(builds(false))));
}

// Many devices skip this, so CTest runs it apart.
TEST_CASE("They mean the same in half precision", "[.half]") { run_self_check(GENERATE(from_range(builds(true)))); }

TEST_CASE("On a device without doubles, no constant of clbase.h is a double literal") {
    // Without its cast, a constant shows the literal's own type.
    const Program program("#undef cl_khr_fp64\n" + clbase() + R"(
        #undef FPL
        #define FPL(value) (value)
        kernel void size(global int* out) {
            *out = sizeof(FP_1d27 + FP_0p25 + FP_0p5 + FP_1p5 + FP_2p5 + FP_HALF_PI + FP_PI + FP_2PI + FP_COS_30 + FP_EPS);
        })");
    std::vector<int> size(1);
    program.declare("size")(Grid{1}, size);
    CHECK(size[0] == 4);
}

TEST_CASE("A work-group copies between global and local memory") {
    const Kernel copy = Program(test_kernels::Build{"dialect.cl"}.source()).declare("copy_by_groups");
    std::vector<float> in(24);
    std::iota(in.begin(), in.end(), 0);
    std::vector<float> out(in.size());
    copy(Grid{8}.local(4), in, 6, out);
    CHECK(out ==
          std::vector<float>{0, 1, 12, 13, 2, 3, 14, 15, 4, 5, 16, 17, 6, 7, 18, 19, 8, 9, 20, 21, 10, 11, 22, 23});
}

TEST_CASE("clbase.h refuses two precisions at once") {
    if (!choose_device().supports(Precision::Double)) SKIP_TEST("the device lacks double");
    CHECK_THROWS_WITH(Program(clbase(Precision::Double), {.build_options = "-DUSE_HALF_PRECISION"}),
                      ContainsSubstring("exclude each other"));
}
