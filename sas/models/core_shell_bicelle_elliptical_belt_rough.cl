scalar form_volume(const Parameters* p) { return outer_area(p) * p->length + 2 * core_area(p) * p->thick_face; }

scalar radius_effective(int mode, const Parameters* p) { return bicelle_radius_effective(mode, form_volume(p), p); }

Terms axis(real qc, const Parameters* p) { return bicelle_profiles(qc, p->length, p); }

Terms roughness(real q, const Parameters* p) {
    const real damping = exponential(-0.25 * square(q * p->sigma));
    return terms(damping, damping);
}
