// A fractional count mixes stacks of the two nearest sizes.
typedef struct {
    scalar fewer;         // layers in the smaller stack
    scalar mean_inverse;  // the mean of 1 / layers
} Setup;

int set_up(Setup* setup, const Parameters* p) {
    setup->fewer = floor(p->Nlayers);
    const scalar larger_share = p->Nlayers - setup->fewer;
    setup->mean_inverse = (1 - larger_share) / setup->fewer + larger_share / (setup->fewer + 1);
    return p->Nlayers > MOST_REPEATS ? 1 : 0;
}

scalar form_volume(const Parameters* p) { return 1; }

real sheet(real q, const Parameters* p, const Setup* setup) {
    return sheet_intensity(q, (p->sld - p->sld_solvent) * sinc(0.5 * p->thickness * q));
}

// Summed pair by pair, because the closed form is 0 / 0 at low q and on the peaks of a well-ordered stack.
real stack(real q, const Parameters* p, const Setup* setup) {
    const real loss = exponential(-0.5 * square(q * (p->sigma_d * p->d_spacing)));
    const Wave next = wave_at(q, p->d_spacing);
    Wave wave = next;
    real coherence = loss;
    real pairs = 0;
    for (scalar apart = 1; apart <= setup->fewer && any_lane(coherence * setup->fewer > SCALAR_EPSILON); ++apart) {
        pairs += (1 - apart * setup->mean_inverse) * coherence * wave.cosine;
        wave = add_waves(q, wave, next);
        coherence *= loss;
    }
    return 1 + 2 * pairs;
}
