// Data types, and the cutting of work into slices.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <thread>

#include "helpers.hpp"

using namespace clprog;

namespace {

using Sizes = std::vector<std::size_t>;

/// The sizes of the slices, which must follow one another from zero.
Sizes slices_of(std::size_t total, const SliceOptions& options, int sleep_ms = 0) {
    Sizes sizes;
    std::size_t next = 0;
    const auto work = [&](std::size_t first, std::size_t count) {
        CHECK(first == next);
        next += count;
        sizes.push_back(count);
        std::this_thread::sleep_for(std::chrono::milliseconds(sleep_ms));
    };
    const std::size_t done = run_in_slices(Context::shared(), total, work, options);
    CHECK(done == next);
    return sizes;
}

}  // namespace

TEST_CASE("host types and OpenCL's names agree") {
    CHECK(DataType::of<std::uint64_t>() == DataType::named("ulong"));
    CHECK(DataType::of<long long>() == DataType::named("long"));
    CHECK(DataType::of<char>() == DataType::named("char"));
    CHECK(DataType::of<Half>() != DataType::of<std::uint16_t>());
    CHECK(DataType::of<Vector<float, 3>>() == DataType::named("float3"));
    CHECK(DataType::of<Vector<float, 3>>().size == 16);
    CHECK(DataType::of<Vector<std::int16_t, 16>>().name() == "short16");
    for (const char* name : {"float5", "float1", "integer", "real", ""}) CHECK_FALSE(DataType::named(name));
}

TEST_CASE("Half rounds to nearest, ties to even") {
    CHECK(Half(1.5).bits == 0x3E00);
    CHECK(Half(-0.0).bits == 0x8000);
    CHECK(Half(65519).bits == 0x7BFF);
    CHECK(Half(65520).bits == 0x7C00);
    CHECK(static_cast<float>(Half(0x1p-24)) == 0x1p-24F);
    CHECK(std::isnan(static_cast<float>(Half(NAN))));

    int wrong = 0;
    for (Half low; low.bits < 0x7BFF; ++low.bits) {
        Half high = low;
        ++high.bits;
        const double middle = (double{static_cast<float>(low)} + static_cast<float>(high)) / 2;
        wrong += Half(static_cast<float>(low)) != low || Half(middle) != (low.bits % 2 == 0 ? low : high) ||
                 Half(std::nextafter(middle, 0.0)) != low || Half(std::nextafter(middle, 1e9)) != high;
    }
    CHECK(wrong == 0);
}

TEST_CASE("slices grow while they are quick, and shrink when they are slow") {
    CHECK(slices_of(100, {.target_seconds = 1e6}) == Sizes{1, 4, 16, 64, 15});
    CHECK(slices_of(100, {.target_seconds = 1e6, .first_size = 25, .smallest_size = 10}) == Sizes{20, 80});
    CHECK(slices_of(65, {.target_seconds = 1e-4, .first_size = 40, .smallest_size = 10}, 2) == Sizes{40, 10, 10, 5});
    CHECK(slices_of(SIZE_MAX, {.first_size = SIZE_MAX}) == Sizes{SIZE_MAX});
    CHECK(slices_of(0, {}).empty());
}

TEST_CASE("sliced work reports progress, and can be cancelled") {
    Sizes reported;
    const auto progress = [&](std::size_t done, std::size_t total) {
        CHECK(total == 100);
        reported.push_back(done);
    };
    const auto cancelled = [&] { return reported.size() == 3; };
    CHECK(slices_of(100, {.target_seconds = 1e6, .progress = progress, .cancelled = cancelled}) == Sizes{1, 4, 16});
    CHECK(reported == Sizes{1, 5, 21});
    CHECK_REFUSED(slices_of(1, {.target_seconds = NAN}), ArgumentError, "target_seconds");
    CHECK_REFUSED(slices_of(1, {.smallest_size = 0}), ArgumentError, "smallest_size");
}
