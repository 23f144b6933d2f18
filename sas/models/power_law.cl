real intensity(real q, const Parameters* p) { return power_law_term(q, 1, p->power); }
