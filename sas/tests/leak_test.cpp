// This program counts its own allocations, since the C library's figures miss those of a sanitizer's heap.
#include <atomic>
#include <cstdlib>
#include <new>

#include "support.hpp"

using namespace sas_test;

namespace {

std::atomic<std::ptrdiff_t> live_blocks = 0;

// Caches may grow once or twice on their way to a steady size. A leak would show in every stretch.
template <class Work>
std::ptrdiff_t least_growth(int repeats, Work work) {
    std::ptrdiff_t least = PTRDIFF_MAX;
    for (int stretch = 0; stretch < 4; ++stretch) {
        const std::ptrdiff_t before = live_blocks;
        for (int repeat = 0; repeat < repeats; ++repeat) work();
        shared_context().finish();
        least = std::min(least, live_blocks - before);
    }
    return least;
}

}  // namespace

// Every form that can pair with the plain one is replaced.
void* operator new(std::size_t bytes, const std::nothrow_t& /*unused*/) noexcept {
    ++live_blocks;
    return std::malloc(std::max<std::size_t>(bytes, 1));
}

void* operator new(std::size_t bytes) {
    if (void* block = operator new(bytes, std::nothrow)) return block;
    throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
    if (block != nullptr) --live_blocks;
    std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }

TEST_CASE("the count of allocations shows a leak") {
    std::vector<std::unique_ptr<int>> kept;
    CHECK(least_growth(50, [&] { kept.push_back(std::make_unique<int>()); }) >= 50);
}

TEST_CASE("evaluators leave nothing behind") {
    const Model model("sphere");
    const auto evaluate = [&] { static_cast<void>(Evaluator(model, Curve{.q = {0.1}, .dq = {0.01}})({})); };
    evaluate();
    const std::size_t on_device = shared_context().statistics().live_allocations;
    CHECK(least_growth(50, evaluate) < 25);
    CHECK(shared_context().statistics().live_allocations == on_device);
}

TEST_CASE("the programs of a model that is gone are dropped") {
    // The context keeps a few programs that nobody holds. Compiling is all that counts, so nothing is evaluated.
    int version = 0;
    const auto cached_after = [&](int versions) {
        for (const int last = version + versions; version < last; ++version) {
            const std::string source =
                "real intensity(real q, const Parameters* p) { return q * " + std::to_string(version) + "; }";
            const Evaluator edited(Model("mine", {ModelText{"mine", "", {{"mine.cl", source}}}}), Curve{{0.1}});
        }
        return shared_context().statistics().cached_programs;
    };
    const std::size_t settled = cached_after(19);
    CHECK(cached_after(3) == settled);
}
