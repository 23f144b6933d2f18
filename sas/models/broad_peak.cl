real intensity(real q, const Parameters* p) {
    const real peak = stretched_lorentzian(fabs(q - p->peak_pos) * p->correlation_length, p->width_exp);
    return power(power_law_term(q, p->porod_scale, p->porod_exp) + p->peak_scale * peak, (real)p->shape_exp);
}
