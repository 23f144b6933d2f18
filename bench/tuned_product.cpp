// Tunes the examples' matrix product, and then times the choice beside the default.
// See docs/performance.md.
#include <algorithm>
#include <array>
#include <clprog/clprog.hpp>
#include <cstdio>
#include <random>
#include <vector>

#include "kernels.hpp"

using namespace clprog;

namespace {

constexpr int rounds = 15;

std::vector<float> random_matrix(std::size_t size, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<float> matrix(size * size);
    std::ranges::generate(matrix, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
    return matrix;
}

}  // namespace

int main() try {
    const Context context = Context::shared();
    const std::int64_t size = context.device().is_gpu() ? 4096 : 512;
    const DeviceArray<float> a(context, random_matrix(size, 1));
    const DeviceArray<float> b(context, random_matrix(size, 2));
    DeviceArray<float> c(context, a.size());
    const auto call_for = [&](const Configuration& tried) {
        return TrialCall{Grid{size / tried["PER_ITEM"], size / tried["PER_ITEM"]}, {size, a, b, c}};
    };

    const std::string source = kernels::source("matrix_product.cl");
    const auto fits_group = [](const Configuration& tried) { return tried["TILE"] / tried["PER_ITEM"] <= 32; };
    Tuner tuner(source, "multiply",
                {.macros = {{"TILE", {16, 32, 64, 128}}, {"PER_ITEM", {1, 2, 4, 8}}}, .allowed = fits_group},
                {.device = context, .timed = true});
    const TuningReport report = tuner.tune(call_for);
    std::printf("%s through %s: %ld x %ld floats\n", context.device().name().c_str(),
                context.device().properties().backend.c_str(), size, size);
    for (const auto& [configuration, seconds, rejection] : report.trials) {
        std::printf("  %-22s %9.3f ms %s\n", to_string(configuration).c_str(), seconds * 1e3, rejection.c_str());
    }

    // Measured anew, since the least of many noisy times flatters the winner.
    const std::array configurations = {report.trials.front().configuration, tuner.configuration()};
    const Program untuned(source, {.device = context, .build_options = "-DPER_ITEM=1 -DTILE=16", .timed = true});
    const std::array products = {untuned.declare("multiply"), tuner.program().declare("multiply")};
    std::array<std::array<double, rounds>, 2> seconds = {};
    for (std::size_t run = 0; run < 2 * std::size_t{rounds}; ++run) {
        const TrialCall call = call_for(configurations[run % 2]);
        products[run % 2].call(call.grid, call.arguments);
        seconds[run % 2][run / 2] = products[run % 2].last_call().kernel_seconds;
    }
    for (auto& times : seconds) std::ranges::sort(times);
    const double before = seconds[0][rounds / 2];
    const double after = seconds[1][rounds / 2];
    std::printf("default %.3f ms; tuned (%s) %.3f ms, %.2f times as fast; median of %d\n", before * 1e3,
                to_string(configurations[1]).c_str(), after * 1e3, before / after, rounds);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
