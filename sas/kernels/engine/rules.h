// The rules that the host and the kernels must agree on. Both compile this file.

// `frequency` is that of the integrand's fastest oscillation, and `growth` the rate at which its size grows.
SAS_INLINE bool sas_level_serves(scalar frequency, scalar growth, scalar limit, scalar limit_with_growth) {
    return !(frequency > limit && frequency + growth > limit_with_growth);
}

// A plane wave of this phase is a sum of spherical harmonics that ends at about this degree.
SAS_INLINE scalar sas_wave_degree(scalar phase, scalar margin) { return phase + margin * cbrt((float)phase) + 3; }

// A shape such as an ellipsoid varies with an angle more slowly than its whole extent suggests. Its phase then swings
// twice in each turn, which needs a wider margin.
SAS_INLINE scalar sas_highest_degree(scalar whole_phase, scalar narrow_phase, scalar margin) {
    const scalar whole = sas_wave_degree(whole_phase, margin);
    if (narrow_phase >= whole_phase) return whole;
    const scalar narrow = narrow_phase + margin * cbrt((float)(4 * narrow_phase)) + 6;
    return narrow < whole ? narrow : whole;
}

// The rings on a hemisphere that integrate every harmonic up to a degree.
SAS_INLINE scalar sas_rings_for(scalar degree) { return floor(degree / 4) + 1; }

typedef struct {
    uint start, count;  // in nodes
} SasPolarRule;

// The standard polar rules lie one after another: every count below 16, and then eight counts in each octave.
SAS_INLINE SasPolarRule sas_polar_rule(uint least_count) {
    const uint octave = 28 - clz(least_count | 8);
    // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): the 8 keeps the octave from going below 0
    const uint step = (least_count + (1u << octave) - 1) >> octave;
    const SasPolarRule rule = {((step * (step - 1) / 2 + 64) << octave) - 64, step << octave};
    return rule;
}
