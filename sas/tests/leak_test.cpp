#include <malloc.h>

#include "support.hpp"

using namespace sas_test;

TEST_CASE("ten thousand evaluators leave nothing behind") {
    const Model model("sphere");
    const auto churn = [&](int count) {
        double sum = 0;
        for (int i = 0; i < count; ++i) sum += Evaluator(model, Curve{{0.1}})({}).intensity[0];
        shared_context().finish();
        return sum / count;
    };
    const double first = churn(200);
    const std::size_t live = shared_context().statistics().live_allocations;
    // Pools may grow once or twice on their way to a steady size. A leak would show in every stretch.
    std::ptrdiff_t least_growth = PTRDIFF_MAX;
    for (int stretch = 0; stretch < 4; ++stretch) {
        const std::size_t heap = ::mallinfo2().uordblks;
        CHECK(churn(2500) == Approx(first));
        least_growth = std::min(least_growth, static_cast<std::ptrdiff_t>(::mallinfo2().uordblks - heap));
    }
    CHECK(shared_context().statistics().live_allocations == live);
    // The smallest allocation is 32 bytes, so a leak of one each time would show.
    CHECK(least_growth < std::ptrdiff_t{16} * 2500);
}
