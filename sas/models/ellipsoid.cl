scalar form_volume(const Parameters* p) {
    return ellipsoid_volume(p->radius_equatorial, p->radius_equatorial, p->radius_polar);
}

scalar radius_effective(int mode, const Parameters* p) {
    return ellipsoid_radius_effective(mode, p->radius_equatorial, p->radius_equatorial, p->radius_polar);
}

real amplitude(real qab, real qc, const Parameters* p) {
    return spheroid_transform(qab, qc, p->radius_equatorial, p->radius_polar);
}
