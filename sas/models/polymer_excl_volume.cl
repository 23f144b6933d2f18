// The integral of exp(-u x^(1 / a)) from 0 to 1, which is Gamma(a + 1) P(a, u) / u^a.
static inline real stretched_decay_mean(scalar a, real u) {
    const real near = a * exponential(-u) * lower_gamma_series(a, u < a + 1 ? u : (real)0);
    if (all_lanes(u < a + 1)) return near;
    return u < a + 1 ? near : gamma_p(a, u) * exponential(lgamma(a + 1) - a * logarithm(u));
}

real intensity(real q, const Parameters* p) {
    const scalar m = p->porod_exp;
    if (m == 0) return (real)1;
    const real u = square(q * p->rg) * ((2 / m + 1) * (2 / m + 2) / 6);
    return 2 * stretched_decay_mean(0.5 * m, u) - stretched_decay_mean(m, u);
}
