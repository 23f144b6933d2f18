// Many orders of the Bessel function J at once, by recurrence.

// Past order x, J falls off over a width of cbrt(x). This is a cheap bound on that.
static inline real bessel_falloff(real x) {
    const real root = sqrt(x);
    return (root + 2 * sqrt(root)) / 3;
}

// Stable for orders below x.
static inline void bessel_orders_upward(real x, int first, int count, real* values) {
    const real step = 2 / x;
    real current = bessel_j0(x), above = bessel_j1(x);
    for (int order = 0; order < first + count; ++order) {
        if (order >= first) values[order - first] = current;
        const real next = (scalar)(order + 1) * step * above - current;
        current = above;
        above = next;
    }
}

// Miller's method, which is stable for every order but takes more than x steps. Returns the factor still to be applied.
static inline real bessel_orders_downward(real x, int first, int count, real* values) {
    // Each lane starts where its own J is negligible, so that none grows enough to overflow.
    const real start = x + 8 * bessel_falloff(x) + 3;
    const real step = 2 / (x + 1e-10);
    const scalar seed = 1e-18;
    const int top = (int)largest_lane(start) + 1;
    for (int order = top < first ? first : top; order < first + count; ++order) values[order - first] = 0;

    real above = 0, current = 0, even_sum = 0;
    for (int order = top; order >= 0; --order) {
        const real below = (scalar)(order + 1) * step * current - above;
        above = current;
        current = fabs(start - (scalar)order) <= 0.5 ? (real)seed : below;
        if (order % 2 == 0) even_sum += current;
        if (order >= first && order < first + count) values[order - first] = current;
    }
    return 1 / (2 * even_sum - current);  // J0 + 2 J2 + 2 J4 + ... = 1
}

// Fills `values` with multiples of J(first) ... J(first + count - 1) at x >= 0, and returns the factor that makes them
// right to 1e-10.
static inline real bessel_orders(real x, int first, int count, real* values) {
    if (any_lane(x < (scalar)(first + count))) return bessel_orders_downward(x, first, count, values);
    bessel_orders_upward(x, first, count, values);
    return 1;
}
