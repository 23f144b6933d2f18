scalar form_volume(const Parameters* p) { return cylinder_volume(p->radius, p->length); }

scalar radius_effective(int mode, const Parameters* p) { return cylinder_radius_effective(mode, p->radius, p->length); }

real cross_section(real qab, const Parameters* p) { return disc_transform(qab, p->radius); }

real axis(real qc, const Parameters* p) { return segment_transform(qc, p->length); }
