// Clusters whose pair correlation is r^(D - 3) exp(-r / cutoff).

// sin(a atan x) / (a x). Past x = 1 the angle is taken from pi / 2, or the sine would lose its digits for even a.
static inline real sine_of_arctangent(scalar a, real x) {
    const real angle = atan(x > 1 ? 1 / x : x);
    const real near = angle * sinc(a * angle);
    const scalar at_right_angle = a == 0 ? PI / 2 : sinpi(0.5 * a) / a;
    const real far = at_right_angle * cosine(a * angle) - cospi(0.5 * a) * near;
    return x < SCALAR_EPSILON ? (real)1 : (x > 1 ? far : near) / x;
}

// The integral of r^(D - 1) exp(-r / cutoff) sinc(q r) over r, divided by Gamma(D).
static inline real cluster_transform(real q, scalar dimension, scalar cutoff) {
    const real x = q * cutoff;
    const real modulus = sqrt(1 + square(x));
    return power(cutoff / modulus, (real)dimension) * (modulus * sine_of_arctangent(dimension - 1, x));
}

// Teixeira's S(q) is 1 + g(q) / radius^D, so an aggregate scatters as a sum of two products, in which only the block
// depends on its radius. These are 1 and g.
static inline Terms aggregate_terms(real q, scalar dimension, scalar cutoff) {
    return terms((real)1, tgamma(dimension + 1) * cluster_transform(q, dimension, cutoff));
}

// F^2 and F^2 / radius^D for a block whose amplitude is its volume times `contrast`.
static inline Terms block_terms(real contrast, scalar radius, scalar dimension, scalar volfraction) {
    const real strength = 1e-4 * square(4 * PI / 3) * volfraction * square(contrast);
    return terms(strength * square(cube(radius)), strength * pow(fmax(radius, (scalar)0), 6 - dimension));
}
