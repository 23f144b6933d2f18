// Declares a kernel once, and lets its arguments look after their own buffers and transfers.
#include <clprog/clprog.hpp>
#include <iostream>
#include <vector>

using namespace clprog;

int main() try {
    const Program program(clbase() + R"(
        __kernel void scale(fp_t factor, __global fp_t* values) { values[get_global_id(0)] *= factor; }
    )");
    const auto scale = program.declare("scale", ArgScalar<float>(10), ArgArray<float, Access::ReadWrite>());

    std::vector<float> values = {1, 2, 3};
    scale(Grid{values.size()}, keep, values);  // the initializer, 10: allocates, uploads, runs and reads back
    scale(Grid{values.size()}, 0.5, values);   // the same device buffer
    scale(Grid{values.size()}, keep, values);  // still 0.5

    std::cout << "On " << program.device().name() << ":";
    for (const float value : values) std::cout << ' ' << value;
    std::cout << '\n';
    return values == std::vector<float>{2.5, 5, 7.5} ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
