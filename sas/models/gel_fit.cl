real intensity(real q, const Parameters* p) {
    const real mesh = power(1 + (p->fractal_dim + 1) / 3 * square(q * p->cor_length), (real)(-0.5 * p->fractal_dim));
    return p->lorentz_scale * mesh + p->guinier_scale * guinier_term(q, p->rg);
}
