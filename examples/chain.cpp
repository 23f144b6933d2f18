// Chains kernels through device arrays: heat spreads round a ring for many steps, with one readback at the end.
#include <clprog/clprog.hpp>
#include <cmath>
#include <iostream>
#include <numbers>
#include <utility>
#include <vector>

using namespace clprog;

const char* const source = R"(
__kernel void start(__global float* heat) {
    heat[get_global_id(0)] = cos(2 * M_PI_F * get_global_id(0) / get_global_size(0));
}

__kernel void diffuse(float rate, __global const float* before, __global float* after) {
    const size_t i = get_global_id(0), n = get_global_size(0);
    after[i] = before[i] + rate * (before[(i + n - 1) % n] - 2 * before[i] + before[(i + 1) % n]);
}
)";

int main() try {
    const int cells = 64;
    const int steps = 200;
    const float rate = 0.25;

    const Program program(source);
    const auto start = program.declare("start", ArgArray<float, Access::Write>());
    const auto diffuse = program.declare("diffuse", ArgScalar<float>(rate), ArgArray<float, Access::Read>(),
                                         ArgArray<float, Access::Write>());

    // None of these calls transfers anything, or waits for the device.
    DeviceArray<float> heat(program.context(), cells);
    DeviceArray<float> next(program.context(), cells);
    start(Grid{cells}, heat);
    for (int step = 0; step < steps; ++step) {
        diffuse(Grid{cells}, keep, heat, next);
        std::swap(heat, next);
    }
    const std::vector<float> result = heat.to_vector();

    // A cosine keeps its shape, and shrinks by the same factor at each step.
    const double expected = std::pow(1 - 2.0 * rate * (1 - std::cos(2 * std::numbers::pi / cells)), steps);
    const Statistics statistics = program.context().statistics();
    std::cout << "Peak " << result[0] << " (expected " << expected << ") after " << statistics.launches << " launches, "
              << statistics.uploads << " uploads and " << statistics.downloads << " download\n";
    return std::abs(result[0] - expected) < 1e-5 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
