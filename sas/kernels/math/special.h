// Exponentials, the sine integral and the incomplete gamma functions.

static inline real exponential(real x) { return exp(x); }

static inline real logarithm(real x) { return log(x); }

// Ten times faster than pow on a CPU, for an error of |exponent log base| ulp.
static inline real power(real base, real exponent) {
    const real size = exponent == 0 ? 1 : exponential(exponent * logarithm(fabs(base)));
    if (!any_lane(base < 0)) return size;
    const real parity = exponent - 2 * floor(exponent / 2);
    return base >= 0 || parity == 0 ? size : parity == 1 ? -size : (real)NAN;
}

// (e^x - 1) / x.
static inline real exprel(real x) {
    const real series = 1 + x / 2 * exprel2_near(x);
    if (all_lanes(fabs(x) < 1)) return series;
    return fabs(x) < 1 ? series : (exponential(x) - 1) / x;
}

// 2 (e^x - 1 - x) / x^2.
static inline real exprel2(real x) {
    const real series = exprel2_near(x);
    if (all_lanes(fabs(x) < 1)) return series;
    const real inverse = 1 / x;
    return fabs(x) < 1 ? series : 2 * inverse * ((exponential(x) - 1) * inverse - 1);
}

// The integral of sinc from 0 to x.
static inline real sine_integral(real x) {
    const real series = x * si_near(centred_square(x));
    if (all_lanes(fabs(x) < SAS_FAR_ARGUMENT)) return series;
    const real inverse = 1 / x;
    const real z = inverse * inverse;
    real s, c;
    sine_cosine(x, &s, &c);
    const real limit = x < 0 ? (real)(-PI / 2) : (real)(PI / 2);
    return fabs(x) < SAS_FAR_ARGUMENT ? series : limit - inverse * si_cosine_part(z) * c - z * si_sine_part(z) * s;
}

#define SAS_GAMMA_MOST_TERMS 10000  // enough for a up to 1e6

// Gamma(a) e^x x^-a P(a, x), by its power series; for x up to a + 1.
static inline real lower_gamma_series(scalar a, real x) {
    real term = 1 / a;
    real sum = term;
    for (int k = 1; k < SAS_GAMMA_MOST_TERMS && any_lane(term > SCALAR_EPSILON / 2 * sum); ++k) {
        term *= x * (1 / (a + (scalar)k));
        sum += term;
    }
    return sum;
}

// Gamma(a) e^x x^-a Q(a, x), by Legendre's continued fraction, summed by Steed's algorithm (DLMF, section 3.10); for x
// from a + 1.
static inline real upper_gamma_fraction(scalar a, real x) {
    real ratio = 1 / (x + 1 - a);
    real term = ratio;
    real sum = term;
    for (int k = 1; k < SAS_GAMMA_MOST_TERMS && any_lane(fabs(term) > SCALAR_EPSILON / 2 * sum); ++k) {
        const real pull = (scalar)k * ((scalar)k - a) * ratio;
        ratio = 1 / (x + ((scalar)(2 * k + 1) - a) - pull);
        term *= pull * ratio;
        sum += term;
    }
    return sum;
}

// P(a, x) below x = a + 1 and Q(a, x) from there on: the one that can be tiny.
static inline real gamma_tail(scalar a, real x) {
    const real common = exponential(a * logarithm(x) - x - lgamma(a));
    const real lower = lower_gamma_series(a, x < a + 1 ? x : 0);
    const real upper = upper_gamma_fraction(a, x < a + 1 ? 1 / SCALAR_EPSILON : x);
    return x <= 0 ? 0 : common * (x < a + 1 ? lower : upper);
}

// The regularised lower and upper incomplete gamma functions, for a > 0. A negative x counts as 0.
static inline real gamma_p(scalar a, real x) {
    const real tail = gamma_tail(a, x);
    return x < a + 1 ? tail : 1 - tail;
}

static inline real gamma_q(scalar a, real x) {
    const real tail = gamma_tail(a, x);
    return x < a + 1 ? 1 - tail : tail;
}
