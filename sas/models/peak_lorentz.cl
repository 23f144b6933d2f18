real intensity(real q, const Parameters* p) { return lorentzian((q - p->peak_pos) / p->peak_hwhm); }
