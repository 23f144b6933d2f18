// Monte Carlo transport of light through a scattering slab, against van de Hulst's solution of the transfer equation.
#include <clprog/clprog.hpp>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

const char* const source = R"(
enum Fate { Reflected, Transmitted, Absorbed };

// The cosine of a scattering angle, from the Henyey-Greenstein distribution with the mean cosine g.
fp_t deflection(fp_t g, fp_t uniform) {
    const fp_t ratio = cl_fdiv(1 - g * g, 1 - g + 2 * g * uniform);
    return cl_fclip(cl_fdiv(1 + g * g - ratio * ratio, 2 * g), -1, 1);
}

// In a slab only the depth matters, and the cosine of the direction to the normal. Lengths are in mean free paths.
enum Fate follow_photon(fp_t thickness, fp_t albedo, fp_t g, ulong* state, uint multiplier) {
    fp_t depth = 0;
    fp_t direction = 1;
    for (;;) {
        depth -= direction * cl_log(mlrngocf(state, multiplier));
        if (depth < 0) return Reflected;
        if (depth > thickness) return Transmitted;
        if (mlrngcof(state, multiplier) >= albedo) return Absorbed;

        const fp_t cosine = deflection(g, mlrngccf(state, multiplier));
        const fp_t azimuth = FP_2PI * mlrngcof(state, multiplier);
        const fp_t sines = cl_sqrt((1 - direction * direction) * (1 - cosine * cosine));
        direction = cl_fclip(direction * cosine + sines * cl_cos(azimuth), -1, 1);
    }
}

kernel void transport(fp_t thickness, fp_t albedo, fp_t g, int photons, global ulong* states,
                      global const uint* multipliers, global int* totals) {
    const size_t i = get_global_id(0);
    ulong state = states[i];
    int counts[3] = {0};
    for (int photon = 0; photon < photons; ++photon) {
        ++counts[follow_photon(thickness, albedo, g, &state, multipliers[i])];
    }
    for (int fate = 0; fate < 3; ++fate) atomic_add(totals + fate, counts[fate]);
    states[i] = state;
}
)";

constexpr int streams = 1024;
constexpr int photons_per_stream = 100;

bool agrees(const char* name, int count, double exact) {
    constexpr double photons = streams * photons_per_stream;
    const double standard_error = std::sqrt(exact * (1 - exact) / photons);
    std::cout << name << ' ' << count / photons << " +/- " << standard_error << ", exact " << exact << '\n';
    return std::abs(count / photons - exact) < 4 * standard_error;
}

}  // namespace

int main() try {
    using namespace clprog;
    const Program program(clbase() + source);
    const MwcSeeds seeds = mwc_seeds(streams, 2024);
    const auto transport = program.declare("transport", ArgScalar<float>(), ArgScalar<float>(), ArgScalar<float>(),
                                           ArgScalar<int>(), ArgArray<std::uint64_t>(seeds.states),
                                           ArgArray<std::uint32_t, Access::Read>(seeds.multipliers), ArgArray<int>());

    // Optical thickness 2, albedo 0.9, g = 0.75, matched refractive indices and normal incidence: the case from
    // van de Hulst's Multiple Light Scattering (1980) by which photon transport codes are commonly checked.
    std::vector<int> totals(3);
    transport(Grid{streams}, 2.0f, 0.9f, 0.75f, photons_per_stream, keep, keep, totals);
    const bool reflectance_agrees = agrees("reflectance", totals[0], 0.09739);
    const bool transmittance_agrees = agrees("transmittance", totals[1], 0.66096);
    return reflectance_agrees && transmittance_agrees ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
