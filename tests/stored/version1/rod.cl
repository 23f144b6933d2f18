scalar form_volume(const Parameters* p) { return PI * square(p->radius) * p->length; }

real cross_section(real qab, const Parameters* p) { return PI * square(p->radius) * jinc(qab * p->radius); }

real axis(real qc, const Parameters* p) { return p->length * sinc(0.5 * qc * p->length); }
