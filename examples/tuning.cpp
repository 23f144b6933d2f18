// Tunes a matrix product once, and uses the stored choice from then on. The build embeds its kernel in the program.
#include <algorithm>
#include <clprog/clprog.hpp>
#include <iostream>
#include <vector>

#include "kernels.hpp"

using namespace clprog;

int main() try {
    constexpr int size = 64;
    const std::vector<float> a(std::size_t{size} * size, 2);
    const std::vector<float> b(a.size(), 3);
    std::vector<float> c(a.size());
    const auto grid_for = [](const Configuration& chosen) {
        return Grid{size / chosen["PER_ITEM"], size / chosen["PER_ITEM"]};
    };

    Tuner tuner(kernels::source("matrix_product.cl"), "multiply", {.macros = {{"TILE", {16}}, {"PER_ITEM", {1, 4}}}});
    if (!tuner.is_tuned()) {
        const TuningReport report =
            tuner.tune([&](const Configuration& tried) { return TrialCall{grid_for(tried), {size, a, b, c}}; });
        for (const auto& [configuration, seconds, rejection] : report.trials) {
            std::cout << to_string(configuration) << ": " << seconds << " s " << rejection << '\n';
        }
    }
    std::cout << "Using " << to_string(tuner.configuration()) << '\n';
    tuner.program().declare("multiply")(grid_for(tuner.configuration()), size, a, b, c);
    return std::ranges::all_of(c, [](float element) { return element == 6 * size; }) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
