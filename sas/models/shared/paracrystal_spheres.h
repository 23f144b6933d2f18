// What the three cubic paracrystals of spheres share. Needs basics.h and paracrystal.h.

typedef struct {
    Lattice lattice;
    scalar volume_per_site;
} Setup;

enum { NO_SPACING = 1, TOO_PERFECT };

static inline int lattice_failure(const Parameters* p) {
    if (!(p->dnn > 0)) return NO_SPACING;
    // The work of the average grows as 1 / d_factor^2.
    return !SAS_VIEWED && fabs(p->d_factor) < 0.002 ? TOO_PERFECT : 0;
}

scalar form_volume(const Parameters* p) { return ball_volume(p->radius); }

real spheres(real q, const Parameters* p, const Setup* setup) {
    const real amplitude = 1e-2 * (p->sld - p->sld_solvent) * ball_transform(q, p->radius);
    return ball_volume(p->radius) / setup->volume_per_site * square(amplitude);
}
