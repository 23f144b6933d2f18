real intensity(real q, const Parameters* p) { return exponential(-0.5 * square((q - p->peak_pos) / p->sigma)); }
