// Sums an array with a tree in local memory, one partial sum for each work-group.
#include <clprog/clprog.hpp>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

using namespace clprog;

const char* const source = R"(
__kernel void partial_sums(uint count, __global const uint* values, __local ulong* tree, __global ulong* sums) {
    const size_t lane = get_local_id(0);
    tree[lane] = get_global_id(0) < count ? values[get_global_id(0)] : 0;
    for (size_t width = get_local_size(0) / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < width) tree[lane] += tree[lane + width];
    }
    if (lane == 0) sums[get_group_id(0)] = tree[0];
}
)";

int main() try {
    const auto partial_sums =
        Program(source).declare("partial_sums", ArgScalar<std::uint32_t>(), ArgArray<std::uint32_t, Access::Read>(),
                                ArgLocalMemory<std::uint64_t>(), ArgArray<std::uint64_t, Access::Write>());

    const std::size_t count = 10'000;
    std::vector<std::uint32_t> values(count);
    std::iota(values.begin(), values.end(), 1);

    // The tree needs a power of two.
    std::size_t group = 256;
    while (group > 1 && group > partial_sums.info().max_work_group_size) group /= 2;
    std::vector<std::uint64_t> sums((count + group - 1) / group);
    partial_sums(Grid{count}.local(group).round_up(), count, values, group, sums);

    const std::uint64_t total = std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
    std::cout << "1 + 2 + ... + " << count << " = " << total << '\n';
    return total == count * (count + 1) / 2 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
