// Baxter's factorisation for spheres of diameter 1: 1/S(k) = |Q(k)|^2, with Q(k) = 1 - 12 eta int Q(r) exp(ikr) dr.
// Needs complex_numbers.h.

// A quadratic on the core, 0 < r < 1, by its value and derivatives in the depth 1 - r.
typedef struct {
    scalar value, slope, curvature;
} CoreQuadratic;

// Transforms over the core of 1, 1 - r and (1 - r)^2 / 2, and the number 1, all without the phase exp(ik/2).
// Centred like this they are spherical Bessel functions, which do not cancel at low k.
typedef struct {
    Complex value, slope, curvature, unit;
} CoreTransforms;

static inline CoreTransforms core_transforms(real k) {
    const real x = 0.5 * k;
    real sin_x, cos_x;
    sine_cosine(x, &sin_x, &cos_x);
    const real j0 = sinc(x);
    const real j1_over_x = sphere_shape(x) / 3;
    const real j1 = x * j1_over_x;
    const CoreTransforms transforms = {complex_number(j0, (real)0), complex_number(0.5 * j0, -0.5 * j1),
                                       complex_number(0.25 * (j0 - j1_over_x), -0.25 * j1),
                                       complex_number(cos_x, -sin_x)};
    return transforms;
}

// The transform of `at_origin` delta(r) + `core`(r), without the phase exp(ik/2).
static inline Complex core_transform(scalar at_origin, CoreQuadratic core, const CoreTransforms* of) {
    return complex_number(at_origin * of->unit.re + core.value * of->value.re + core.slope * of->slope.re +
                              core.curvature * of->curvature.re,
                          at_origin * of->unit.im + core.slope * of->slope.im + core.curvature * of->curvature.im);
}

// The quadratic part of -12 eta Q(r) that keeps the core empty, given the integrals of -12 eta R(r) and
// -12 eta r R(r) over the rest R of Q. Plain hard spheres have no rest.
static inline CoreQuadratic hard_core(scalar eta, scalar rest_integral, scalar rest_moment) {
    const scalar scale = 12 * eta / square(1 - eta);
    const CoreQuadratic core = {0, scale * ((1 + 0.5 * eta) * (1 + rest_integral) - (1 + 2 * eta) * rest_moment),
                                scale * (6 * eta * rest_moment - (1 + 2 * eta) * (1 + rest_integral))};
    return core;
}

static inline real core_structure_factor(real k, CoreQuadratic core) {
    const CoreTransforms transforms = core_transforms(k);
    return 1 / complex_norm(core_transform(1, core, &transforms));
}
