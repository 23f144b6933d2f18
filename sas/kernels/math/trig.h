// Sines, cosines and the two shape functions made of them.
//
// An angle is reduced to half turns and a remainder within pi / 2, so that one polynomial serves every quadrant.
// The reduction needs strict arithmetic: do not build with -cl-fast-relaxed-math or -cl-unsafe-math-optimizations.

#define as_real(x) SAS_JOIN(as_, SAS_WIDE(SAS_SCALAR))(x)
#define as_bits(x) SAS_JOIN(as_, SAS_WIDE(SAS_INTEGER))(x)

// Adding SAS_ROUNDER leaves the nearest whole number in the low bits of the sum.
static inline real biased_half_turns(real angle) { return fma(angle, (real)(1 / PI), (real)SAS_ROUNDER); }

static inline real negate_if_odd(real x, real biased) {
    return as_real(as_bits(x) ^ (as_bits(biased) << (SAS_BITS - 1)));
}

// The first fma is exact, and the second supplies the digits of pi that the first lacks.
static inline real less_half_turns(real angle, real count) {
    return fma(count, (real)-SAS_PI_REMAINDER, fma(count, (real)-PI, angle));
}

// Past SAS_LARGEST_ANGLE, neighbouring numbers are about a radian apart; holding the angle there bounds the result.
static inline real capped_angle(real magnitude) {
    return magnitude > SAS_LARGEST_ANGLE ? SAS_LARGEST_ANGLE : magnitude;
}

// sin(angle + shift + nudge), without the rounding error of the sum. The angle is capped already. The nudge is below
// 3 / (8 SAS_FAR_ARGUMENT), so the reduction need not wait for it.
static inline real shifted_sine(real angle, scalar shift, real nudge) {
    const real biased = biased_half_turns(angle + shift);
    const real count = biased - SAS_ROUNDER;
    const real r = fma(count, (real)-PI, angle) + fma(count, (real)-SAS_PI_REMAINDER, nudge + shift);
    return negate_if_odd(r, biased) * reduced_sinc(r * r);
}

static inline void sine_cosine(real x, real* sine_of_x, real* cosine_of_x) {
    const real angle = fabs(x) > SAS_LARGEST_ANGLE ? 0 : x;
    const real biased = biased_half_turns(angle);
    const real r = less_half_turns(angle, biased - SAS_ROUNDER);
    *sine_of_x = negate_if_odd(r, biased) * reduced_sinc(r * r);
    *cosine_of_x = negate_if_odd(reduced_cosine(r * r), biased);
}

// The compiler drops the half that is not used.
static inline real sine(real x) {
    real s, c;
    sine_cosine(x, &s, &c);
    return s;
}

static inline real cosine(real x) {
    real s, c;
    sine_cosine(x, &s, &c);
    return c;
}

// sin(x) / x.
static inline real sinc(real x) {
    const real size = fabs(x) + SCALAR_TINY;
    const real angle = capped_angle(size);
    const real biased = biased_half_turns(angle);
    const real r = less_half_turns(angle, biased - SAS_ROUNDER);
    return negate_if_odd(r, biased) / size * reduced_sinc(r * r);
}

// 3 (sin x - x cos x) / x^3. With x = n pi + r, the bracket is +-((sin r - r cos r) - n pi cos r). The first term has
// a polynomial of its own, so nothing cancels at small x and no second branch is needed.
static inline real sphere_shape(real x) {
    const real size = fabs(x) + 1e-4 * SCALAR_EPSILON;  // the cube of this does not underflow
    const real angle = capped_angle(size);
    const real biased = biased_half_turns(angle);
    const real count = biased - SAS_ROUNDER;
    const real r = less_half_turns(angle, count);
    const real bracket = cube(r) * reduced_sphere(r * r) - (scalar)(3 * PI) * count * reduced_cosine(r * r);
    return bracket * (1 / negate_if_odd(cube(size), biased));
}
