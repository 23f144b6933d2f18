// The sheet is z = r^2 (alpha + beta cos 2 phi). Its amplitude is a Fourier series in the azimuth of q, so the mean of
// |F|^2 over that azimuth is the sum of the squared harmonics.

#define HARMONICS_AT_ONCE 32

scalar form_volume(const Parameters* p) { return cylinder_volume(p->radius, p->thickness); }

scalar radius_effective(int mode, const Parameters* p) {
    return cylinder_radius_effective(mode, p->radius, p->thickness);
}

// Phases at the rim: across the disc, from the bowl (alpha) and from the saddle (beta).
typedef struct {
    real across, bowl, saddle;
} RimPhases;

// Harmonic n holds J(n, saddle) J(2 n, across), and counts until the square of either is negligible.
static inline int harmonic_count(RimPhases rim) {
    const real by_saddle = rim.saddle + 5 * bessel_falloff(rim.saddle);
    const real by_disc = 0.5 * (rim.across + 5 * bessel_falloff(rim.across));
    return (int)largest_lane(by_saddle < by_disc ? by_saddle : by_disc) + 2;
}

// The squares of `count` harmonics from `first` on. Each is an integral over (r / radius)^2, in which it is smooth.
static inline real harmonic_power(RimPhases rim, int first, int count, Quadrature node) {
    Phasor harmonics[HARMONICS_AT_ONCE];
    for (int n = 0; n < count; ++n) harmonics[n] = phasor(0, 0);
    while (next_node(&node)) {
        real saddle[HARMONICS_AT_ONCE], disc[2 * HARMONICS_AT_ONCE];
        const real saddle_scale = bessel_orders(rim.saddle * node.x, first, count, saddle);
        const real disc_scale = bessel_orders(rim.across * sqrt(node.x), 2 * first, 2 * count, disc);
        const Phasor ring = scaled(unit_phasor(rim.bowl * node.x), (real)node.weight);
        for (int n = 0; n < count; ++n) {
            harmonics[n] = plus(harmonics[n], scaled(ring, (saddle_scale * saddle[n]) * (disc_scale * disc[2 * n])));
        }
    }
    real sum = 0;
    for (int n = 0; n < count; ++n) sum += (scalar)(first + n == 0 ? 1 : 2) * squared_modulus(harmonics[n]);
    return sum;
}

real sheet(real qab, real qc, const Parameters* p) {
    RimPhases rim;
    rim.across = fabs(qab * p->radius);
    rim.bowl = fabs(qc * p->alpha * square(p->radius));
    rim.saddle = fabs(qc * p->beta * square(p->radius));
    const scalar phase = largest_lane(rim.across + rim.bowl + rim.saddle);
    // The work grows as the cube of the phase, so past this limit an error is kinder than a wait.
    if (!(phase < 2e4)) return (scalar)NAN;

    const int count = harmonic_count(rim);
    real sum = 0;
    for (int first = 0; first < count; first += HARMONICS_AT_ONCE) {
        const int left = count - first;
        sum += harmonic_power(rim, first, left < HARMONICS_AT_ONCE ? left : HARMONICS_AT_ONCE, quadrature(0, 1, phase));
    }
    return square(PI * square(p->radius)) * sum;
}

real profile(real qc, const Parameters* p) {
    const real slab = 1e-2 * (p->sld - p->sld_solvent) * segment_transform(qc, p->thickness);
    return square(slab);
}
