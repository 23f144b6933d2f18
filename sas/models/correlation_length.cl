real intensity(real q, const Parameters* p) {
    return power_law_term(q, p->porod_scale, p->porod_exp) +
           p->lorentz_scale * stretched_lorentzian(q * p->cor_length, p->lorentz_exp);
}
