// Works on the rows of one device array: each is a view, which a kernel sees as an array of its own.
#include <clprog/clprog.hpp>
#include <iostream>
#include <vector>

using namespace clprog;

int main() try {
    const Program program(R"(
        __kernel void count(__global const int* grades, __global int* bins) { atomic_inc(bins + grades[get_global_id(0)]); }
    )");
    // The bins are set to zero before each launch.
    const auto count = program.declare("count", ArgArray<int, Access::Read>(), ArgArray<int, Access::Write>(zeroed));

    constexpr std::size_t pupils = 5;
    constexpr std::size_t bins = 3;
    DeviceArray<int> grades(program.context(), 2 * pupils);
    grades.view(0, pupils).upload(std::vector{0, 2, 2, 1, 2});
    grades.view(pupils, pupils).fill(1);

    DeviceArray<int> histograms(program.context(), 2 * bins);
    for (std::size_t row = 0; row < 2; ++row) {
        count(Grid{pupils}, grades.view(row * pupils, pupils), histograms.view(row * bins, bins));
    }

    const std::vector<int> result = histograms.to_vector();
    for (const int number : result) std::cout << number << ' ';
    std::cout << '\n';
    return result == std::vector{1, 1, 3, 0, 5, 0} ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
