// A bell is a whole ball less the small cap that would reach into the bar.
static inline Cap buried_cap(const Parameters* p) { return spherical_cap(p->radius_bell, p->radius); }

scalar form_volume(const Parameters* p) {
    return cylinder_volume(p->radius, p->length) + 2 * (ball_volume(p->radius_bell) - cap_volume(buried_cap(p)));
}

scalar radius_effective(int mode, const Parameters* p) {
    const scalar centre = 0.5 * p->length + buried_cap(p).depth;
    switch (mode) {
        case 1:  // by convention, the length ends one bar radius past each bell's centre
            return excluded_volume_radius(p->radius_bell, 2 * (centre + p->radius));
        case 2:
            return equal_volume_radius(form_volume(p));
        case 3:
            return p->radius;
        case 4:
            return 0.5 * p->length;
        default:
            return centre + p->radius_bell;
    }
}

Terms bar_and_bell(real qab, real qc, const Parameters* p) {
    const Cap buried = buried_cap(p);
    const real q = sqrt(square(qab) + square(qc));
    const Phasor ball = scaled(unit_phasor(qc * buried.depth), ball_transform(q, p->radius_bell));
    const Phasor bell = minus(ball, cap_transform(qab, -qc, buried));
    return terms(disc_transform(qab, p->radius), bell.re, bell.im);
}

Terms axis(real qc, const Parameters* p) {
    return rod_and_end_positions(qc, p->length, 1e-2 * (p->sld - p->sld_solvent));
}
