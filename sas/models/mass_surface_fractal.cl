// Fisher and Burford's curve: Guinier's law at low q, and q^-exponent at high q.
static inline real fisher_burford(real q, scalar rg, scalar exponent) {
    if (exponent <= 0) return (real)1;
    return exponential(-0.5 * exponent * log1p(square(q * rg) / (1.5 * exponent)));
}

real intensity(real q, const Parameters* p) {
    return fisher_burford(q, p->rg_cluster, p->fractal_dim_mass) *
           fisher_burford(q, p->rg_primary, 6 - (p->fractal_dim_mass + p->fractal_dim_surf));
}
