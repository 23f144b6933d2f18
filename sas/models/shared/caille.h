// A stack of undulating sheets, for models with the parameters Nlayers, d_spacing and Caille_parameter.

#define EULER_GAMMA 0.57721566490153286

typedef struct {
    scalar layers;
} Setup;

int set_up(Setup* setup, const Parameters* p) {
    setup->layers = nearest_count(p->Nlayers);
    return setup->layers > MOST_REPEATS ? 1 : 0;
}

// log(1 + 1 / k), by its series in 1 / (2 k + 1) once that is short.
static inline scalar log_step(scalar k) {
    if (k < 16) return log1p(1 / k);
    const scalar z = 1 / (2 * k + 1), z2 = square(z);
    return 2 * z * (1 + z2 * (1.0 / 3 + z2 * (1.0 / 5 + z2 * (1.0 / 7 + z2 * (1.0 / 9)))));
}

// The structure factor, divided by the spacing.
real stack(real q, const Parameters* p, const Setup* setup) {
    const real decay = p->Caille_parameter * square(q * (p->d_spacing / (2 * PI)));
    const Wave next = wave_at(q, p->d_spacing);
    Wave wave = next;
    real pairs = 0;
    real coherence = exponential(-decay * (log((scalar)PI) + EULER_GAMMA));
    for (scalar apart = 1; apart < setup->layers; ++apart) {
        if (all_lanes(coherence * setup->layers < SCALAR_EPSILON)) break;
        pairs += (setup->layers - apart) * coherence * wave.cosine;
        wave = add_waves(q, wave, next);
        // It falls as a power of the distance. A small step needs only a polynomial.
        const real fall = -decay * log_step(apart);
        coherence *= 1 + fall * exprel(fall);
    }
    return (1 + 2 / setup->layers * pairs) / p->d_spacing;
}
