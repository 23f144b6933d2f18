scalar form_volume(const Parameters* p) { return p->length_a * p->length_b * p->length_c; }

scalar radius_effective(int mode, const Parameters* p) {
    if (mode == 1) return box_excluded_volume_radius(p->length_a, p->length_b, p->length_c);
    return box_radius_effective(mode, p->length_a, p->length_b, p->length_c);
}

real along_a(real qa, const Parameters* p) { return segment_transform(qa, p->length_a); }

real along_b(real qb, const Parameters* p) { return segment_transform(qb, p->length_b); }

real along_c(real qc, const Parameters* p) { return segment_transform(qc, p->length_c); }
