scalar form_volume(const Parameters* p) {
    return ellipsoid_volume(p->radius_equat_minor, p->radius_equat_major, p->radius_polar);
}

scalar radius_effective(int mode, const Parameters* p) {
    return ellipsoid_radius_effective(mode, p->radius_equat_minor, p->radius_equat_major, p->radius_polar);
}

real amplitude(real qa, real qb, real qc, const Parameters* p) {
    const real phase =
        sqrt(square(qa * p->radius_equat_minor) + square(qb * p->radius_equat_major) + square(qc * p->radius_polar));
    return form_volume(p) * sphere_shape(phase);
}
