#include <array>
#include <cstdint>

#include "helpers.hpp"

using namespace clprog;

namespace geometry {

struct Point {
    float x, y;
};
struct Turned {
    float y, x;
};
CLPROG_STRUCT(Turned, x, y);

}  // namespace geometry

// From the global namespace too.
CLPROG_STRUCT(geometry::Point, x, y);

namespace {

const char* const shape_kernel = R"(
typedef struct { float x, y; } Point;
typedef struct {
    bool closed;
    char kind;
    Point corners[3];
    int weights[2][3];
    float2 step;
    float2 pair;
} Shape;
kernel void measure(global const Shape* shapes, Point by, global float* out) {
    out[0] = shapes[1].closed + shapes[1].corners[2].y * by.x + shapes[1].weights[1][0] + shapes[1].pair.y;
})";

template <class Corner = geometry::Point, class Weights = int[2][3], class Kind = char>
struct Shape {
    bool closed;
    Kind kind;
    std::array<Corner, 3> corners;
    Weights weights;
    Vector<float, 2> step;
    float pair[2];
};

using RightShape = Shape<>;
using TurnedShape = Shape<geometry::Turned>;
using TransposedShape = Shape<geometry::Point, int[3][2]>;
using UnsignedShape = Shape<geometry::Point, unsigned[2][3]>;
using ArrayKindShape = Shape<geometry::Point, int[2][3], char[1]>;
CLPROG_STRUCT(RightShape, closed, kind, corners, weights, step, pair);
CLPROG_STRUCT(TurnedShape, closed, kind, corners, weights, step, pair);
CLPROG_STRUCT(TransposedShape, closed, kind, corners, weights, step, pair);
CLPROG_STRUCT(UnsignedShape, closed, kind, corners, weights, step, pair);
CLPROG_STRUCT(ArrayKindShape, closed, kind, corners, weights, step, pair);

struct Renamed {
    float x, height;
};
CLPROG_STRUCT(Renamed, x, height);

struct Short {
    float x;
};
CLPROG_STRUCT(Short, x);

}  // namespace

TEST_CASE("a struct that agrees member by member is taken, and checked only once") {
    const Program program = build(shape_kernel);
    const auto measure = program.declare("measure", ArgArray<RightShape, Access::Read>(), ArgScalar<geometry::Point>(),
                                         ArgArray<float>());
    std::vector<RightShape> shapes(2);
    shapes[1] = {.closed = true,
                 .kind = 0,
                 .corners = {{{}, {}, {0, 2}}},
                 .weights = {{}, {300}},
                 .step = {},
                 .pair = {0, 4000}};
    Floats out(1);
    const std::size_t probes = program.context().statistics().type_probes;
    measure(Grid{1}, shapes, geometry::Point{10, 0}, out);
    program.declare("measure")(Grid{1}, shapes, geometry::Point{10, 0}, out);
    CHECK(out[0] == 4321);
    CHECK(program.context().statistics().type_probes == probes);
}

TEST_CASE("a struct that differs is refused, with the member at fault") {
    const Program program = build(shape_kernel);
    const auto declare = [&]<class T>(T /*shape*/) {
        program.declare("measure", named("shapes", ArgArray<T, Access::Read>()));
    };
    CHECK_REFUSED(declare(TurnedShape{}), DeclarationError, "\"shapes\"", "\"corners[0].x\"", "byte 8 on the host",
                  "at 4");
    CHECK_REFUSED(declare(UnsignedShape{}), DeclarationError, "\"weights\"", "uint", "int");
    CHECK_REFUSED(declare(TransposedShape{}), DeclarationError, "\"weights[0]\"", "8 bytes", "12");
    CHECK_REFUSED(declare(ArrayKindShape{}), DeclarationError, "\"kind\"", "an array on the host");

    const Kernel measure = program.declare("measure");
    const DeviceArray<TurnedShape> turned(program.context(), 2);
    const std::vector<RightShape> shapes(2);
    Floats out(1);
    CHECK_REFUSED(measure(Grid{1}, turned, geometry::Point{}, out), ArgumentError, "\"corners[0].x\"");
    CHECK_REFUSED(measure(Grid{1}, shapes, Renamed{}, out), ArgumentError, "\"by\"", "\"height\" is not in");
    CHECK_REFUSED(measure(Grid{1}, shapes, Short{}, out), ArgumentError, "4 bytes", "8 bytes");
    CHECK_NOTHROW(measure(Grid{1}, raw_bytes(turned), raw_bytes(Renamed{}), out));
}
