real intensity(real q, const Parameters* p) { return lorentzian(q * p->cor_length); }
