static inline scalar outer_radius(const Parameters* p) { return p->radius + p->thick_rim; }

scalar form_volume(const Parameters* p) { return cylinder_volume(outer_radius(p), outer_length(p)); }

// The first four modes are a cylinder's, and the fifth is its last.
scalar radius_effective(int mode, const Parameters* p) {
    return cylinder_radius_effective(mode == 5 ? 7 : mode, outer_radius(p), outer_length(p));
}

Terms cross_section(real qab, const Parameters* p) {
    const real core = disc_transform(qab, p->radius);
    return terms(core, disc_transform(qab, outer_radius(p)) - core);
}

Terms axis(real qc, const Parameters* p) { return bicelle_profiles(qc, outer_length(p), p); }
