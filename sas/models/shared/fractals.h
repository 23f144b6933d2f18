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
