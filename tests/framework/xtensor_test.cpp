#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xtensor.hpp>
#include <xtensor/xview.hpp>
#endif

#include "helpers.hpp"

using namespace clprog;

namespace {

using Matrix = xt::xarray<int>;

Matrix two_by_three() { return {{1, 2, 3}, {4, 5, 6}}; }

Ints in_memory(const Matrix& matrix) { return {matrix.data(), matrix.data() + matrix.size()}; }

}  // namespace

TEST_CASE("xtensor expressions go in in logical order") {
    const auto add = declare_add(build(basic_kernels));
    const auto seen = [&](auto&& expression) {
        Ints out(expression.size());
        add(Grid{out.size()}, std::forward<decltype(expression)>(expression), 0, out);
        return out;
    };
    const Matrix matrix = two_by_three();
    const xt::xtensor<int, 2, xt::layout_type::column_major> by_columns = matrix;
    const Ints storage = {7, 8};

    CHECK(seen(matrix) == Ints{1, 2, 3, 4, 5, 6});
    CHECK(seen(by_columns) == Ints{1, 2, 3, 4, 5, 6});
    CHECK(seen(xt::transpose(matrix)) == Ints{1, 4, 2, 5, 3, 6});
    CHECK(seen(xt::view(matrix, 1)) == Ints{4, 5, 6});
    CHECK(seen(xt::view(matrix, xt::all(), 1)) == Ints{2, 5});
    CHECK(seen(xt::view(matrix, xt::all(), xt::keep(2, 0))) == Ints{3, 1, 6, 4});
    CHECK(seen(xt::flip(matrix, 1)) == Ints{3, 2, 1, 6, 5, 4});
    CHECK(seen(matrix * 2 + 1) == Ints{3, 5, 7, 9, 11, 13});
    CHECK(seen(xt::broadcast(xt::adapt(storage), {2, 2})) == Ints{7, 8, 7, 8});
    CHECK(seen(xt::arange<int>(3)) == Ints{0, 1, 2});
    CHECK(seen(Matrix(9)) == Ints{9});
    CHECK(seen(xt::view(matrix, xt::range(0, 0))).empty());
}

TEST_CASE("xtensor views come back in logical order, and nothing else is touched") {
    const auto add = declare_add(build(basic_kernels));
    Matrix matrix = two_by_three();
    add(Grid{6}, counting<int>(6), 0, xt::transpose(matrix));
    CHECK(in_memory(matrix) == Ints{0, 2, 4, 1, 3, 5});
    add(Grid{3}, Ints{7, 8, 9}, 0, xt::view(matrix, 1));
    CHECK(in_memory(matrix) == Ints{0, 2, 4, 7, 8, 9});

    // The view is a temporary, and is gone before the results arrive.
    PendingCall call = add.async(Grid{2}, Ints{-1, -2}, 0, xt::view(matrix, xt::all(), 2));
    call.wait();
    CHECK(in_memory(matrix) == Ints{0, 2, -1, 7, 8, -2});
}

TEST_CASE("xtensor expressions serve as initializers and with device arrays") {
    Matrix matrix = two_by_three();
    CHECK(ArgArray<float>(xt::transpose(matrix)).initializer() == Floats{1, 4, 2, 5, 3, 6});

    const DeviceArray<int> array(new_context(), matrix + 10);
    array.download(xt::transpose(matrix));
    CHECK(in_memory(matrix) == Ints{11, 13, 15, 12, 14, 16});
}

TEST_CASE("a computed expression cannot take results") {
    const Kernel add = build(basic_kernels).declare("add");
    Matrix matrix = two_by_three();
    CHECK_REFUSED(add(Grid{6}, matrix, 0, matrix + 1), ArgumentError, "\"out\"", "const or temporary");
}

TEST_CASE("written views of one matrix may interleave, but not cross") {
    const Kernel both =
        build("kernel void both(global float* a, global float* b) { a[1] += 1; b[1] += 2; }").declare("both");
    xt::xarray<float> matrix = {{0, 0}, {0, 0}};
    both(Grid{1}, xt::col(matrix, 0), xt::col(matrix, 1));
    CHECK(Floats(matrix.begin(), matrix.end()) == Floats{0, 0, 1, 2});
    both(Grid{1}, xt::col(matrix, 0), xt::col(matrix, 0));
    CHECK(matrix(1, 0) == 4);
    CHECK_REFUSED(both(Grid{1}, xt::row(matrix, 1), xt::col(matrix, 0)), ArgumentError, "overlaps");
}
