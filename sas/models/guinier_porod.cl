real intensity(real q, const Parameters* p) {
    if (p->rg == 0 || p->porod_exp <= p->s) return power_law_term(q, 1, p->s);
    const scalar finite_dimensions = 3 - p->s;
    if (finite_dimensions == 0) return (real)0;
    const scalar junction = sqrt(0.5 * finite_dimensions * (p->porod_exp - p->s)) / p->rg;
    const real low = fmin(q, (real)junction);
    const real knee = power_law_term(low, 1, p->s) * exponential(-square(low * p->rg) / finite_dimensions);
    return q <= junction ? knee : power_law_term(q / junction, 1, p->porod_exp) * knee;
}
