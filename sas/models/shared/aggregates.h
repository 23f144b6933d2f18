// Fractal aggregates of round blocks.

// Teixeira's S(q) is 1 + g(q) / radius^D, so an aggregate scatters as a sum of two products, in which only the block
// depends on its radius. These are 1 and g.
static inline Terms aggregate_terms(real q, scalar dimension, scalar cutoff) {
    return terms((real)1, tgamma(dimension + 1) * cluster_transform(q, dimension, cutoff));
}

// F^2 and F^2 / radius^D for a block whose amplitude is its volume times `contrast`.
static inline Terms block_terms(real contrast, scalar radius, scalar dimension, scalar volfraction) {
    const real strength = 1e-4 * square(4 * PI / 3) * volfraction * square(contrast);
    return terms(strength * square(cube(radius)), strength * power((real)fabs(radius), (real)(6 - dimension)));
}
