real intensity(real q, const Parameters* p) {
    return p->lorentz_scale_1 * stretched_lorentzian(q * p->lorentz_length_1, p->lorentz_exp_1) +
           p->lorentz_scale_2 * stretched_lorentzian(q * p->lorentz_length_2, p->lorentz_exp_2);
}
