// The mean of a paracrystal's lattice factor over all directions. Needs paracrystal.h.
//
// The factor is a web of ridges whose angular width goes to 0 with q, so no fixed grid will do. On a ring about the
// cube's diagonal, w is constant and the phases are centre + swing cos(azimuth + 2 pi k / 3). The poles of P are then
// known, and their residues correct a short midpoint rule exactly. An adaptive rule sums the rings.

// By symmetry, 8 samples on a sixth of the ring are a rule of 48 points. Its error from a pole at the imaginary
// azimuth y is exp(-48 y), so only phases within cosh(0.6) swings of the centre need correcting.
#define RING_SAMPLES 8
#define POLE_REACH 1.19

// Combs this wide are cheaper to resolve with more samples than to correct.
#define SMOOTH_WIDTH 3.0

// Narrower ridges, in radians, drown in rounding. They occur only far below the first Bragg peak, where the mean is
// in proportion to w, so they are widened to this and the result is scaled back.
#define NARROWEST_RIDGE 5e-8

static inline real ring_midpoint_mean(const Comb* comb, real centre, real swing, int samples) {
    real sin_half, cos_half;
    sine_cosine((real)(PI / 6 / samples), &sin_half, &cos_half);
    const real cos_step = 1 - 2 * square(sin_half), sin_step = 2 * sin_half * cos_half;
    real along = swing * cos_half, across = swing * sin_half, sum = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const real middle = centre - 0.5 * along, spread = sqrt(0.75) * across;
        sum += comb_product(comb, centre + along, middle + spread, middle - spread);
        const real next_along = along * cos_step - across * sin_step;
        across = across * cos_step + along * sin_step;
        along = next_along;
    }
    return sum / (scalar)samples;
}

// The denominator of P at a complex phase.
static inline Complex comb_denominator(const Comb* comb, real re, real im) {
    real sin_re, cos_re;
    sine_cosine(0.5 * re, &sin_re, &cos_re);
    const real y = fabs(im) < 2 * FLAT_WIDTH ? 0.5 * fabs(im) : (real)FLAT_WIDTH;
    const real growth = y * exprel(y);
    const real sinh_y = 0.5 * growth * (growth + 2) / (growth + 1);
    const Complex half_sine = complex_number(sin_re * (growth + 1 - sinh_y), cos_re * (im < 0 ? -sinh_y : sinh_y));
    const Complex squared = complex_scaled(comb->depth, complex_product(half_sine, half_sine));
    return complex_number(comb->gap + squared.re, squared.im);
}

// sqrt(z^2 - swing^2) for z above the real axis, on the branch that tends to z.
static inline Complex ring_root(Complex z, real swing) {
    const Complex squared = complex_number((z.re - swing) * (z.re + swing) - square(z.im), 2 * z.re * z.im);
    const real larger = sqrt(0.5 * (sqrt(complex_norm(squared)) + fabs(squared.re)));
    const real smaller = 0.5 * fabs(squared.im) / larger;
    const real re = squared.re < 0 ? smaller : larger;
    return complex_number(z.re < 0 ? -re : re, squared.re < 0 ? larger : smaller);
}

// What the rule of 48 points misses of the twelve poles at which a phase is 2 pi order +- i w.
static inline real pole_correction(const Comb* comb, real centre, real swing, real order) {
    const Complex z = complex_number(2 * PI * order - centre, comb->width);
    const Complex root = ring_root(z, swing);

    // exp(i azimuth) at the pole, to the power 16 and then 48.
    Complex turn = complex_quotient(complex_number(swing, (real)0), complex_sum(z, root));
    for (int doubling = 0; doubling < 4; ++doubling) turn = complex_product(turn, turn);
    turn = complex_product(turn, complex_product(turn, turn));

    const Complex middle = complex_number(centre - 0.5 * z.re, -0.5 * z.im);
    const Complex spread = complex_number(-sqrt(0.75) * root.im, sqrt(0.75) * root.re);
    const Complex others = complex_product(comb_denominator(comb, middle.re + spread.re, middle.im + spread.im),
                                           comb_denominator(comb, middle.re - spread.re, middle.im - spread.im));
    const Complex aliasing = complex_product(root, complex_number(1 + turn.re, turn.im));
    return -12 * square(comb->height) * complex_quotient(turn, complex_product(others, aliasing)).im;
}

static inline real ring_mean(const Comb* comb, real centre, real swing) {
    if (all_lanes(comb->width > SMOOTH_WIDTH)) {
        // The harmonic m of P has the strength exp(-m w) and reaches the frequency m swing.
        const real frequency = comb->width < 24 ? swing * (1 + 24 / comb->width) : (real)0;
        return ring_midpoint_mean(comb, centre, swing, 4 + (int)(largest_lane(frequency) / 6));
    }
    real mean = ring_midpoint_mean(comb, centre, swing, RING_SAMPLES);
    const real last = (centre + POLE_REACH * swing) / (2 * PI);
    real order = ceil((centre - POLE_REACH * swing) / (2 * PI));
    for (; any_lane(order <= last && comb->width < FLAT_WIDTH); order += 1) {
        mean += order <= last && comb->width < FLAT_WIDTH ? pole_correction(comb, centre, swing, order) : (real)0;
    }
    return comb->width < FLAT_WIDTH ? mean : (real)1;
}

// The integrand over the angle from the diagonal; `span` is q dnn.
static inline real weighted_ring(scalar cone_cosine, real span, real disorder, real polar) {
    real sin_polar, cos_polar;
    sine_cosine(polar, &sin_polar, &cos_polar);
    const real centre = span * cone_cosine * cos_polar, swing = span * sqrt(1 - square(cone_cosine)) * sin_polar;
    const Comb comb = comb_of(disorder * (3 * square(centre) + 1.5 * square(swing)));
    return sin_polar * ring_mean(&comb, centre, swing);
}

typedef struct {
    real integral, error;
} Panel;

// The 15-point Kronrod rule, and its difference from the 7-point Gauss rule within it.
static inline Panel polar_panel(scalar cone_cosine, real span, real disorder, real start, real length) {
    const scalar nodes[8] = {0.991455371120812639, 0.949107912342758525, 0.864864423359769073, 0.741531185599394440,
                             0.586087235467691130, 0.405845151377397167, 0.207784955007898468, 0};
    const scalar kronrod[8] = {0.022935322010529225, 0.063092092629978553, 0.104790010322250184, 0.140653259715525919,
                               0.169004726639267903, 0.190350578064785410, 0.204432940075298892, 0.209482141084727828};
    const scalar gauss[8] = {0, 0.129484966168869693, 0, 0.279705391489276668,
                             0, 0.381830050505118945, 0, 0.417959183673469388};
    const real half_length = 0.5 * length;
    real fine = 0, coarse = 0;
    for (int node = 0; node < 15; ++node) {
        const int entry = node / 2;
        const scalar offset = node % 2 == 0 ? 1 - nodes[entry] : 1 + nodes[entry];
        const real value = weighted_ring(cone_cosine, span, disorder, start + half_length * offset);
        fine += kronrod[entry] * value;
        coarse += gauss[entry] * value;
    }
    const Panel panel = {half_length * fine, half_length * fabs(fine - coarse)};
    return panel;
}

// Each lane marches from the diagonal to the equator with its own stride. The integrand is positive and its peaks have
// long tails, so a tolerance relative to each panel cannot step over one. It is the error of the coarse rule; that of
// the fine one is far smaller. NaN stands for a march that does not end.
static inline real polar_integral(scalar cone_cosine, real span, real disorder) {
    const scalar tolerance = 3e-7;
    const real longest = span > 60 ? 30 / span : (real)0.5;
    const real shortest = 0.02 * disorder * span;  // below the width of any peak, where only rounding is left
    real sum = 0, reached = 0, stride = longest;
    for (int attempt = 0; attempt < 1000000; ++attempt) {
        const real left = 0.5 * PI - reached;
        if (all_lanes(left <= 0)) return sum;
        const real length = stride < left ? stride : left;
        const Panel panel = polar_panel(cone_cosine, span, disorder, reached, length);

        const real excess = panel.error / (tolerance * panel.integral);
        const mask accepted = length > 0 && panel.integral > 0 && (excess < 1 || length < shortest);
        sum += accepted ? panel.integral : (real)0;
        reached = accepted ? (stride < left ? reached + length : (real)(0.5 * PI)) : reached;
        // Aim a little below the tolerance; the error grows as a high power of the length.
        const real change = excess > 0 ? 0.7 / sqrt(sqrt(sqrt(sqrt(excess)))) : (real)(accepted ? (real)2 : (real)0.5);
        stride = fmin(length * fmin(fmax(change, 0.1), 4.0), longest);
    }
    return (real)NAN;
}

// Infinite at q = 0, where the mean grows as 1 / q^2.
static inline real mean_lattice_factor(Lattice lattice, real span) {
    // Beyond `flat`, w exceeds 20 in every direction and the mean is 1 to within 1e-8.
    const scalar squared_cosine = square(lattice.cone_cosine);
    const scalar flat = sqrt(20 / (lattice.disorder * fmin(3 * squared_cosine, 1.5 * (1 - squared_cosine))));
    if (all_lanes(span > flat)) return (real)1;

    // Below `least` the residues would underflow, and the mean is in proportion to 1 / q^2.
    const scalar least = 1e-12;
    const real x = span > flat ? (real)flat : fmax(span, least);
    const real disorder = fmax(NARROWEST_RIDGE / x, lattice.disorder);
    const real mean = polar_integral(lattice.cone_cosine, x, disorder) * lattice.disorder / disorder;
    return span > flat ? (real)1 : mean * square(x / span);
}
