// Arguments, declarations and size rules by name.
#include <cstdint>

#include "helpers.hpp"

using namespace clprog;

TEST_CASE("named arguments come in any order, and those left out are kept") {
    const auto add = declare_add(build(basic_kernels));
    Ints out(2);
    add(Grid{2}, named("out", out), named("in", Ints{1, 2}));
    CHECK(out == Ints{1, 2});
    add.async(Grid{2}, Ints{3, 4}, named("out", out), named("offset", 10)).wait();
    CHECK(out == Ints{13, 14});
    add.call(Grid{2}, std::vector<Argument>{named("offset", 20), named("out", out)});
    CHECK(out == Ints{23, 24});

    CHECK_REFUSED(add(Grid{2}, named("ofset", 1)), ArgumentError, "\"ofset\"", "int offset");
    CHECK_REFUSED(add(Grid{2}, keep, named("in", out)), ArgumentError, "\"in\"", "twice");
    CHECK_REFUSED(add(Grid{2}, named("in", out), 1), ArgumentError, "item 2", "needs a name");
    CHECK_REFUSED(add(Grid{2}, keep, keep, keep, keep, named("in", out)), ArgumentError, "item 4");
    CHECK_REFUSED(add(Grid{2}, named("offset", out)), ArgumentError, "\"offset\"", "an array");
    CHECK_REFUSED(add(Grid{2}, named("", 1)), ArgumentError, "name");
}

TEST_CASE("a declaration names some parameters, and the rest are derived") {
    const Program program = build(basic_kernels);
    const Kernel add =
        program.declare("add", named("out", ArgArray<int, Access::Write>()), named("offset", ArgScalar<int>(5)));
    CHECK(add.descriptors()[0].access() == Access::Read);
    CHECK(add.descriptors()[2].access() == Access::Write);
    Ints out(1);
    add(Grid{1}, Ints{1}, named("out", out));
    CHECK(out[0] == 6);
    CHECK_REFUSED(program.declare("add", named("output", ArgArray<int>())), DeclarationError, "\"output\"", "int* out");
    CHECK_REFUSED(program.declare("add", named("out", ArgArray<float>())), DeclarationError, "\"out\"", "float");
}

TEST_CASE("a size rule refuses an array that is too short, and changes nothing") {
    const Program program = build(R"(
        kernel void sum(long rows, int columns, float scale, global const float2* in, local int* tile, global int* out) {
            out[get_global_id(0)] = rows * columns;
        })");
    const Kernel sum = program.declare("sum", named("scale", ArgScalar<float>(1)));
    sum.require("in", {"rows", "columns", 2});
    sum.require("tile", per_work_item);
    sum.require("out", per_work_item);
    Ints out(4);
    const Grid grid = Grid{4}.local(2);
    sum(grid, 1, 3, keep, Floats(12), 2, out);

    CHECK_REFUSED(sum(grid, named("rows", 2)), ArgumentError, "\"in\"", "has 6 elements", "needs 12",
                  "rows x columns x 2");
    CHECK_REFUSED(sum(grid, named("rows", INT64_MAX)), ArgumentError, "needs over");
    CHECK_REFUSED(sum(grid, named("rows", -1)), ArgumentError, "\"rows\"", "negative");
    CHECK_REFUSED(sum(grid, named("tile", 1)), ArgumentError, "\"tile\"", "needs 2");
    CHECK_REFUSED(sum(Grid{4}, named("out", out)), ArgumentError, "\"tile\"", "local(");
    CHECK_REFUSED(sum(grid.offset(1), named("out", out)), ArgumentError, "\"out\"", "needs 5");
    sum(grid, named("out", out));
    CHECK(out == Ints(4, 3));

    CHECK_REFUSED(sum.require("input", 1), DeclarationError, "\"input\"");
    CHECK_REFUSED(sum.require("rows", 1), DeclarationError, "only an array");
    CHECK_REFUSED(sum.require("in", "scale"), DeclarationError, "\"scale\"", "integer");
    CHECK_REFUSED(sum.require("in", -2), ArgumentError, "-2");
}
