scalar form_volume(const Parameters* p) {
    return cylinder_volume(p->radius, p->length) + 2 * cap_volume(spherical_cap(p->radius_cap, p->radius));
}

scalar radius_effective(int mode, const Parameters* p) {
    const Cap cap = spherical_cap(p->radius_cap, p->radius);
    switch (mode) {
        case 1:
            return excluded_volume_radius(p->radius, p->length + 2 * cap.height);
        case 2:
            return equal_volume_radius(form_volume(p));
        case 3:
            return p->radius;
        case 4:
            return 0.5 * p->length;
        default:  // by convention, the half length of the barbell with these radii
            return 0.5 * p->length + p->radius_cap + cap.depth;
    }
}

Terms rod_and_cap(real qab, real qc, const Parameters* p) {
    const Phasor cap = cap_transform(qab, qc, spherical_cap(p->radius_cap, p->radius));
    return terms(disc_transform(qab, p->radius), cap.re, cap.im);
}

Terms axis(real qc, const Parameters* p) {
    return rod_and_end_positions(qc, p->length, 1e-2 * (p->sld - p->sld_solvent));
}
