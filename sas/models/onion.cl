// Across a shell, at the fraction u of its thickness, the density changes at a rate proportional to exp(A u).

#define MOST_SHELLS 10
#define SERIES_TERMS 5
#define SERIES_REACH 0.2  // in q times thickness
#define MOMENTS (2 * SERIES_TERMS + 2)

// That rate, scaled to unit area.
typedef struct {
    scalar inner, outer;     // at u = 0 and u = 1
    scalar moment[MOMENTS];  // the means of u^k
} Ramp;

typedef struct {
    Ramp ramp[MOST_SHELLS];
} Setup;

// Integration by parts gives A moment[k] + k moment[k - 1] = outer.
// That is stable upwards for large A, and downwards for small.
static inline void describe_ramp(Ramp* ramp, scalar a) {
    ramp->inner = a / expm1(a);
    ramp->outer = -a / expm1(-a);
    if (fabs(a) > 2) {
        ramp->moment[0] = 1;
        for (int k = 1; k < MOMENTS; ++k) ramp->moment[k] = (ramp->outer - (scalar)k * ramp->moment[k - 1]) / a;
        return;
    }
    scalar moment = 0;
    for (int k = 2 * MOMENTS; k > 0; --k) {
        moment = (ramp->outer - a * moment) / (scalar)k;
        if (k <= MOMENTS) ramp->moment[k - 1] = moment;
    }
}

int set_up(Setup* setup, const Parameters* p) {
    for (int shell = 0; shell < small_count(p->n_shells); ++shell) {
        if (p->A[shell] != 0) describe_ramp(&setup->ramp[shell], p->A[shell]);
    }
    return 0;
}

static inline scalar outer_radius(const Parameters* p) {
    scalar radius = p->radius_core;
    for (int shell = 0; shell < small_count(p->n_shells); ++shell) radius += p->thickness[shell];
    return radius;
}

scalar form_volume(const Parameters* p) { return ball_volume(outer_radius(p)); }

scalar radius_effective(int mode, const Parameters* p) { return outer_radius(p); }

static inline real thin_ramp_transform(real q, Ball inside, scalar thickness, const Ramp* ramp) {
    const real minus_square = -square(q * thickness);
    real cosine_sum = 0, sine_sum = 0, moment_sum = 0, ball_sum = 0;
    real term = 1;  // (-1)^k (q thickness)^2k / (2k + 1)!
#pragma unroll
    for (int k = 0; k < SERIES_TERMS; ++k) {
        const scalar odd = (scalar)(2 * k + 1);
        cosine_sum += term * (odd * ramp->moment[2 * k]);
        sine_sum += term * ramp->moment[2 * k + 1];
        moment_sum += term * ramp->moment[2 * k + 2];
        ball_sum += term * (ramp->moment[2 * k + 3] * (1 / (odd + 2)));
        term *= minus_square * (1 / ((odd + 1) * (odd + 2)));
    }
    Offsets mean;
    mean.wave.cosine = cosine_sum;
    mean.wave.sine = thickness * sine_sum;
    mean.moment = square(thickness) * moment_sum;
    mean.transform = 4 * PI * cube(thickness) * ball_sum;
    return offset_ball_transform(inside, mean);
}

// With y = q thickness and z = A + i y, the mean of exp(i y u) is phase = (outer exp(i y) - inner) / z, and that of
// u exp(i y u) is lever = (outer exp(i y) - phase) / z.
static inline real thick_ramp_transform(real q, Ball inside, scalar thickness, scalar a, const Ramp* ramp) {
    const real y = q * thickness;
    const real end_re = ramp->outer * cosine(y), end_im = ramp->outer * sine(y);
    const real norm = 1 / (square(a) + square(y));
    const real phase_re = (a * (end_re - ramp->inner) + y * end_im) * norm;
    const real phase_im = (a * end_im - y * (end_re - ramp->inner)) * norm;
    const real lever_re = (a * (end_re - phase_re) + y * (end_im - phase_im)) * norm;
    const real lever_im = (a * (end_im - phase_im) - y * (end_re - phase_re)) * norm;
    const real inverse = 1 / q;
    Offsets mean;
    mean.wave.cosine = phase_re;
    mean.wave.sine = phase_im * inverse;
    mean.moment = thickness * lever_im * inverse;
    mean.transform = 4 * PI * (phase_im - y * lever_re) * cube(inverse);
    return offset_ball_transform(inside, mean);
}

// The mean transform of the balls that end within the shell, weighted by the ramp.
static inline real ramp_transform(real q, Ball inside, scalar thickness, scalar a, const Ramp* ramp) {
    const real y = q * thickness;
    if (all_lanes(y < SERIES_REACH)) return thin_ramp_transform(q, inside, thickness, ramp);
    const real thick = thick_ramp_transform(q, inside, thickness, a, ramp);
    if (all_lanes(y >= SERIES_REACH)) return thick;
    return y < SERIES_REACH ? thin_ramp_transform(q, inside, thickness, ramp) : thick;
}

real amplitude(real q, const Parameters* p, const Setup* setup) {
    scalar radius = p->radius_core;
    real density = p->sld_core;
    real sum = 0;
    for (int shell = 0; shell < small_count(p->n_shells); ++shell) {
        const Ball inside = ball_of(q, radius);
        sum += (density - p->sld_in[shell]) * inside.transform;
        density = p->sld_in[shell];
        if (p->A[shell] != 0) {
            sum += (density - p->sld_out[shell]) *
                   ramp_transform(q, inside, p->thickness[shell], p->A[shell], &setup->ramp[shell]);
            density = p->sld_out[shell];
        }
        radius += p->thickness[shell];
    }
    return 1e-2 * (sum + (density - p->sld_solvent) * ball_transform(q, radius));
}
