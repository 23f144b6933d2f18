// Draws random numbers on the device in two ways, and checks them on the host.
#include <clprog/clprog.hpp>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

const char* const source = R"(
// A multiply-with-carry stream has a state. Unless it is written back, each launch repeats the same numbers.
kernel void uniform(global ulong* states, global const uint* multipliers, global float* out) {
    const size_t i = get_global_id(0);
    ulong state = states[i];
    out[i] = mlrngcof(&state, multipliers[i]);
    states[i] = state;
}

// Philox has no state: each counter and key give their own numbers.
kernel void normal(uint seed, global float* out) {
    const uint i = get_global_id(0);
    const uint4 words = philox4x32((uint4)(i, 0, 0, 0), (uint2)(seed, 0));
    vstore4((float4)(philox_normalf(words.x, words.y), philox_normalf(words.z, words.w)), i, out);
}
)";

constexpr std::size_t streams = 4096;

bool host_repeats_the_device(const clprog::Program& program) {
    using namespace clprog;
    const MwcSeeds seeds = mwc_seeds(streams, 2024);
    const auto uniform =
        program.declare("uniform", ArgArray<std::uint64_t>(seeds.states),
                        ArgArray<std::uint32_t, Access::Read>(seeds.multipliers), ArgArray<float, Access::Write>());
    MwcGenerator on_host(seeds.states[0], seeds.multipliers[0]);
    std::vector<float> numbers(streams);
    for (int launch = 0; launch < 3; ++launch) {
        uniform(Grid{streams}, keep, keep, numbers);  // the states stay on the device
        const float expected = on_host.next_float(Interval::ClosedOpen);
        std::cout << "stream 0: device " << numbers[0] << ", host " << expected << '\n';
        if (numbers[0] != expected) return false;
    }
    return true;
}

bool deviates_have_unit_variance(const clprog::Program& program) {
    std::vector<float> deviates(4 * streams);
    program.declare("normal")(clprog::Grid{streams}, 2024, deviates);
    const auto count = static_cast<double>(deviates.size());
    const double variance = std::inner_product(deviates.begin(), deviates.end(), deviates.begin(), 0.0) / count;
    std::cout << "variance of " << count << " normal deviates: " << variance << '\n';
    return std::abs(variance - 1) < 4 * std::sqrt(2 / count);
}

}  // namespace

int main() try {
    const clprog::Program program(clprog::clbase() + source);
    return host_repeats_the_device(program) && deviates_have_unit_variance(program) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
