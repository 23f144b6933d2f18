real intensity(real q, const Parameters* p) {
    return p->gauss_scale * exponential(-0.5 * square(q * p->cor_length_static)) +
           p->lorentz_scale * lorentzian(q * p->cor_length_dynamic);
}
