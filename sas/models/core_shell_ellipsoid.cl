static inline scalar polar_core(const Parameters* p) { return p->radius_equat_core * p->x_core; }

static inline scalar equatorial(const Parameters* p) { return p->radius_equat_core + p->thick_shell; }

static inline scalar polar(const Parameters* p) { return polar_core(p) + p->thick_shell * p->x_polar_shell; }

scalar form_volume(const Parameters* p) { return ellipsoid_volume(equatorial(p), equatorial(p), polar(p)); }

scalar radius_effective(int mode, const Parameters* p) {
    return ellipsoid_radius_effective(mode, equatorial(p), equatorial(p), polar(p));
}

Terms amplitude(real qab, real qc, const Parameters* p) {
    return terms(spheroid_transform(qab, qc, p->radius_equat_core, polar_core(p)),
                 spheroid_transform(qab, qc, equatorial(p), polar(p)));
}
