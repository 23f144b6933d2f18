#include <malloc.h>

#include <clprog/device_array.hpp>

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
    // The context's ring of upload memory reaches its steady size once it has gone round.
    for (int i = 0; i < 16; ++i) clprog::DeviceArray<float>(shared_context()).upload(std::vector<float>(32768));
    const std::size_t live = shared_context().statistics().live_allocations;
    const double first = churn(200);
    const std::size_t heap = ::mallinfo2().uordblks;
    CHECK(churn(10000) == Approx(first));
    CHECK(shared_context().statistics().live_allocations == live);
    // The smallest allocation is 32 bytes, so a leak of one each time would show.
    CHECK(::mallinfo2().uordblks < heap + std::size_t{16} * 10000);
}
