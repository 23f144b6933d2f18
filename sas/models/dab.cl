real intensity(real q, const Parameters* p) {
    const real falloff = lorentzian(q * p->cor_length);
    return cube(p->cor_length) * square(falloff);
}
