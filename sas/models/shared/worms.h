// The self-avoiding semiflexible chain of Pedersen and Schurtenberger (their method 3), as corrected by Chen, Butler
// and Magid. A coil's curve holds up to a junction in q. From there two power laws, which take over its value and its
// slope, lead to the rod's pi / (q L).

// A function of q, and q times its derivative.
typedef struct {
    real value, slope;
} Curve;

// The mean square radius of gyration of a long chain, swollen by excluded volume.
static inline real swollen_rg_squared(scalar contour, scalar kuhn) {
    const scalar segments = contour / kuhn;
    const scalar swelling = 1 + square(segments / 3.12) + cube(segments / 8.67);
    return contour * kuhn / 6 * power((real)swelling, (real)(0.176 / 3));
}

// Benoit and Doty's factor by which stiffness shrinks that: 6 / y^3 times what follows the cubic in the series of e^-y.
static inline scalar stiffness_shrinkage(scalar segments) {
    const scalar y = 2 * segments;
    if (y > 1) return 1 - 3 / y + 6 / square(y) + 6 * expm1(-y) / cube(y);
    scalar series = 1;
    for (int k = 18; k > 4; --k) series = 1 - y / (scalar)k * series;
    return y / 4 * series;
}

// In this function and the next two, x = q Rg.
static inline Curve ideal_coil(real x) {
    Curve coil;
    coil.value = debye(square(x));
    coil.slope = 4 * (tethered_chain_amplitude(square(x)) - coil.value);
    return coil;
}

// A smooth switch from the ideal coil to a series in x^(-1 / 0.585).
static inline Curve swollen_coil(real x) {
    // The series diverges as x goes to 0. It is dropped below the point where the blend is as high at 1.05 x as at x.
    const scalar series_start = 0.08830552481518382;
    const scalar flory = 0.585, switch_centre = 1.523, switch_width = 0.1477;
    const scalar c1 = 1.22, c2 = 0.4288, c3 = -1.651;

    const real t = x < series_start ? (real)0 : exponential(logarithm(x) * (-1 / flory));
    const real series = t * (c1 + t * (c2 + t * c3));
    const real series_slope = t * (c1 + t * (2 * c2 + t * (3 * c3))) * (-1 / flory);
    const real share = 1 / (1 + exponential((switch_centre - x) * (2 / switch_width)));
    const real share_slope = x * share * (1 - share) * (2 / switch_width);

    Curve coil = ideal_coil(x);
    coil.slope += share * (series_slope - coil.slope) + share_slope * (series - coil.value);
    coil.value += share * (series - coil.value);
    return coil;
}

// Adds Sharp and Bloomfield's term for a finite number of segments.
static inline Curve long_chain(real x, scalar segments) {
    const real weight = (segments > 10 ? 3.06 * power((real)segments, (real)-0.44) : (real)1) * (1 / (15 * segments));
    const real u = square(x);
    const real from_end = tethered_chain_amplitude(u);
    const real decay = exponential(-u);
    Curve coil = swollen_coil(x);
    coil.value += weight * (4 - 11 * decay + 7 * from_end);
    coil.slope += weight * (22 * u * decay + 14 * (decay - from_end));
    return coil;
}

// `coil` is taken at the lower of q and the junction.
static inline real join_to_rod(real q, Curve coil, real junction, scalar contour, scalar first, scalar second) {
    if (all_lanes(q <= junction)) return coil.value;
    const real rod = PI / (junction * contour);
    const real excess = coil.value - rod;
    const real second_part = (coil.slope + rod + first * excess) * (1 / (first - second));
    const real ratio = junction / q;
    const real log_ratio = logarithm(ratio);
    const real tail = (excess - second_part) * exponential(first * log_ratio) +
                      second_part * exponential(second * log_ratio) + rod * ratio;
    return q <= junction ? coil.value : tail;
}

// The form factor of an infinitely thin chain, which is 1 at q = 0.
static inline real worm_form_factor(real q, scalar contour, scalar kuhn) {
    if (contour <= 0 || kuhn <= 0) return (real)1;
    const scalar segments = contour / kuhn;
    const real rg_squared = swollen_rg_squared(contour, kuhn);
    if (contour > 4 * kuhn) {
        const real junction = (real)(3.1 / kuhn);
        const Curve coil = long_chain(fmin(q, junction) * sqrt(rg_squared), segments);
        return join_to_rod(q, coil, junction, contour, 4.12, 4.42);
    }
    const real rg = sqrt(rg_squared * stiffness_shrinkage(segments));
    const real junction = fmax(1.9 / rg, (real)3) / kuhn;
    return join_to_rod(q, ideal_coil(fmin(q, junction) * rg), junction, contour, 5.36, 5.62);
}
