static inline scalar outer_radius(const Parameters* p) {
    scalar radius = p->radius;
    for (int shell = 0; shell < small_count(p->n); ++shell) radius += p->thickness[shell];
    return radius;
}

scalar form_volume(const Parameters* p) { return ball_volume(outer_radius(p)); }

scalar radius_effective(int mode, const Parameters* p) { return mode == 1 ? outer_radius(p) : p->radius; }

// Each boundary adds a ball whose contrast is the step in density there.
real amplitude(real q, const Parameters* p) {
    scalar radius = p->radius;
    real inside = p->sld_core;
    real sum = 0;
    for (int shell = 0; shell < small_count(p->n); ++shell) {
        sum += (inside - p->sld[shell]) * ball_transform(q, radius);
        inside = p->sld[shell];
        radius += p->thickness[shell];
    }
    return 1e-2 * (sum + (inside - p->sld_solvent) * ball_transform(q, radius));
}
