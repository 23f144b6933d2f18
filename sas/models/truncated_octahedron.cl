// With x, y and z the phases at the tips of the whole octahedron, F is made of second divided differences of cos u and
// u sin u with respect to u^2. Those are smooth functions of u^2, so F has no singular direction.

typedef struct {
    real of_cos, of_u_sin;
} Differences;

static inline Differences first_differences(real low, real high) {
    const real mean = 0.5 * (high + low), half_gap = 0.5 * (high - low);
    const real sinc_mean = sinc(mean), sinc_gap = sinc(half_gap);
    Differences first;
    first.of_cos = -0.5 * sinc_mean * sinc_gap;
    first.of_u_sin = 0.5 * (cosine(mean) * sinc_gap + sinc_mean * cosine(half_gap));
    return first;
}

// For 0 <= x <= y <= z.
static inline Differences second_differences(real x, real y, real z) {
    const Differences lower = first_differences(x, y), upper = first_differences(y, z);
    const real span = (z - x) * (z + x);
    const real per_span = 1 / span;
    Differences second;
    second.of_cos = (upper.of_cos - lower.of_cos) * per_span;
    second.of_u_sin = (upper.of_u_sin - lower.of_u_sin) * per_span;

    // Close nodes give half the second derivative at their mean. Both forms are good to about 1e-10 at the switch.
    const real close = 1e-4 * (1 + z);
    if (any_lane(span < close)) {
        const real u = sqrt((square(x) + square(y) + square(z)) / 3);
        const real ball = sphere_shape(u);
        second.of_cos = span < close ? ball / 24 : second.of_cos;
        second.of_u_sin = span < close ? -ball / 24 - sinc(u) / 8 : second.of_u_sin;
    }
    return second;
}

static inline scalar axes_product(const Parameters* p) { return cube(p->radius_a) * p->b2a_ratio * p->c2a_ratio; }

scalar form_volume(const Parameters* p) { return 4 * axes_product(p) * (1 - 3 * cube(p->truncation)) / 3; }

// The six pyramids that truncation removes, on the scale of second_differences(x, y, z).of_u_sin.
static inline real tips(const real* phases, scalar t) {
    real cosines = 0, sines = 0;
    for (int i = 0; i < 3; ++i) {
        real s, c;
        sine_cosine((1 - t) * phases[i], &s, &c);
        cosines += c;
        sines += phases[i] * s;
    }
    const Differences tip = second_differences(t * phases[0], t * phases[1], t * phases[2]);
    return cube(t) * (cosines * tip.of_u_sin + t * sines * tip.of_cos);
}

real amplitude(real qa, real qb, real qc, const Parameters* p) {
    real phases[3];
    phases[0] = fabs(p->radius_a * qa);
    phases[1] = fabs(p->radius_a * p->b2a_ratio * qb);
    phases[2] = fabs(p->radius_a * p->c2a_ratio * qc);
    sort_pair(&phases[0], &phases[1]);
    sort_pair(&phases[1], &phases[2]);
    sort_pair(&phases[0], &phases[1]);

    real shape = second_differences(phases[0], phases[1], phases[2]).of_u_sin;
    if (p->truncation > 0) shape -= tips(phases, p->truncation);
    return -8e-2 * (p->sld - p->sld_solvent) * axes_product(p) * shape;
}
