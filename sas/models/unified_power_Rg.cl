real intensity(real q, const Parameters* p) {
    real sum = 0;
    real finer_level = 1;  // Guinier's term of the next level, which ends this one's power law
    for (int level = small_count(p->level) - 1; level >= 0; --level) {
        const real onset = erf(q * (p->rg[level] / sqrt((scalar)6)));
        const real softened_q = onset == 0 ? (real)INFINITY : q / cube(onset);
        sum += finer_level * power_law_term(softened_q, p->B[level], p->power[level]);
        finer_level = guinier_term(q, p->rg[level]);
        sum += p->G[level] * finer_level;
    }
    return sum;
}
