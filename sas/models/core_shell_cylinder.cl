static inline scalar outer_radius(const Parameters* p) { return p->radius + p->thickness; }

static inline scalar outer_length(const Parameters* p) { return p->length + 2 * p->thickness; }

scalar form_volume(const Parameters* p) { return cylinder_volume(outer_radius(p), outer_length(p)); }

scalar radius_effective(int mode, const Parameters* p) {
    return cylinder_radius_effective(mode, outer_radius(p), outer_length(p));
}

Terms cross_section(real qab, const Parameters* p) {
    return terms(disc_transform(qab, p->radius), disc_transform(qab, outer_radius(p)));
}

Terms axis(real qc, const Parameters* p) {
    return terms(segment_transform(qc, p->length), segment_transform(qc, outer_length(p)));
}
