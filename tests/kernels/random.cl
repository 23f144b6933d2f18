// Draws from each generator of clbase.h, for the host to compare. Each work-item writes four numbers.

#define DRAW_INTERVALS(real, suffix)                                                                                \
    kernel void draw_##real(global ulong* states, global const uint* multipliers, int interval, global real* out) { \
        const size_t i = get_global_id(0);                                                                          \
        const uint a = multipliers[i];                                                                              \
        ulong state = states[i];                                                                                    \
        for (int k = 0; k < 4; ++k) {                                                                               \
            out[4 * i + k] = interval == 0   ? mlrngoo##suffix(&state, a)                                           \
                             : interval == 1 ? mlrngoc##suffix(&state, a)                                           \
                             : interval == 2 ? mlrngco##suffix(&state, a)                                           \
                                             : mlrngcc##suffix(&state, a);                                          \
        }                                                                                                           \
        states[i] = state;                                                                                          \
    }
DRAW_INTERVALS(float, f)

kernel void philox(uint4 counter, uint2 key, global uint4* out) { *out = philox4x32(counter, key); }

#ifdef cl_khr_fp64
DRAW_INTERVALS(double, d)

kernel void philox_ends(global double* out) {
    vstore4((double4)(philox_uniformf(0), philox_uniformf(UINT_MAX), philox_uniformd(0, 0),
                      philox_uniformd(UINT_MAX, UINT_MAX)),
            0, out);
}

kernel void normal(global const ulong* states, global const uint* multipliers, int generator, global double2* out) {
    const uint i = get_global_id(0);
    const uint a = multipliers[i];
    const uint4 words = philox4x32((uint4)(i, 0, 0, 0), (uint2)(1, 2));
    ulong state = states[i];
    double2 pair;
    if (generator < 2) {
        pair.x = generator == 0 ? mlrngnormalf(&state, a) : mlrngnormald(&state, a);
        pair.y = generator == 0 ? mlrngnormalf(&state, a) : mlrngnormald(&state, a);
    } else {
        pair = generator == 2 ? convert_double2(philox_normalf(words.x, words.y)) : philox_normald(words);
    }
    out[i] = pair;
}
#endif
