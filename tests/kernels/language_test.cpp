#include <clprog/clprog.hpp>
#include <set>

#include "support/catch.hpp"
#include "test_kernels.hpp"

using namespace clprog;

TEST_CASE("OpenCL C and clbase.h mean the same on every device") {
    const auto build = GENERATE(from_range(test_kernels::self_checking_builds()));
    CAPTURE(build.file, to_string(build.precision), build.options);
    if (!choose_device().supports(build.precision)) SKIP_TEST("the device lacks " << to_string(build.precision));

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

TEST_CASE("clbase.h refuses two precisions at once") {
    CHECK_THROWS_WITH(Program(clbase(Precision::Double), {.build_options = "-DUSE_HALF_PRECISION"}),
                      ContainsSubstring("exclude each other"));
}
