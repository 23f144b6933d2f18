// A stack of undulating sheets, for models with the parameters Nlayers, d_spacing and Caille_parameter.

#define EULER_GAMMA 0.57721566490153286

typedef struct {
    scalar layers;
} Setup;

int set_up(Setup* setup, const Parameters* p) {
    setup->layers = nearest_count(p->Nlayers);
    return setup->layers > MOST_REPEATS ? 1 : 0;
}

// The structure factor, divided by the spacing.
real stack(real q, const Parameters* p, const Setup* setup) {
    const real decay = p->Caille_parameter * square(q * (p->d_spacing / (2 * PI)));
    const Wave next = wave_at(q, p->d_spacing);
    Wave wave = next;
    real pairs = 0;
    for (scalar apart = 1; apart < setup->layers; ++apart) {
        const real coherence = exponential(-decay * (logarithm((real)(PI * apart)) + EULER_GAMMA));
        if (all_lanes(coherence * setup->layers < SCALAR_EPSILON)) break;
        pairs += (setup->layers - apart) * coherence * wave.cosine;
        wave = add_waves(q, wave, next);
    }
    return (1 + 2 / setup->layers * pairs) / p->d_spacing;
}
