real intensity(real q, const Parameters* p) { return exponential(-p->rg * fabs(p->rg) / 3 * square(q)); }
