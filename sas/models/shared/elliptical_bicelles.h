// The cross-section and effective radii of the elliptical bicelles. Needs cylinders.h, ellipses.h and bicelles.h.

static inline scalar outer_a(const Parameters* p) { return p->radius + p->thick_rim; }

static inline scalar outer_b(const Parameters* p) { return p->radius * p->x_core + p->thick_rim; }

static inline scalar outer_area(const Parameters* p) { return PI * outer_a(p) * outer_b(p); }

static inline scalar core_area(const Parameters* p) { return PI * square(p->radius) * p->x_core; }

static inline scalar bicelle_radius_effective(int mode, scalar volume, const Parameters* p) {
    const scalar widest = fmax(outer_a(p), outer_b(p));
    switch (mode) {
        case 1:
            return excluded_volume_radius(sqrt(fabs(outer_area(p)) / PI), outer_length(p));
        case 2:
            return equal_volume_radius(volume);
        case 3:
            return 0.5 * (outer_a(p) + outer_b(p));
        case 4:
            return fmin(outer_a(p), outer_b(p));
        case 5:
            return widest;
        case 6:
            return 0.5 * outer_length(p);
        default:
            return hypot(widest, 0.5 * outer_length(p));
    }
}

// The core and the rim. The rim's outline is an ellipse in 2D, but the 1D curve is defined with an outline that reaches
// thick_rim beyond the core in every direction.
Terms cross_section(real qa, real qb, const Parameters* p) {
    const real core_phase = ellipse_phase(qa, qb, p->radius, p->radius * p->x_core);
#if SAS_VIEWED
    const real outer_phase = ellipse_phase(qa, qb, outer_a(p), outer_b(p));
#else
    const real outer_phase = core_phase + p->thick_rim * sqrt(square(qa) + square(qb));
#endif
    const real core = core_area(p) * jinc(core_phase);
    return terms(core, outer_area(p) * jinc(outer_phase) - core);
}
