scalar form_volume(const Parameters* p) { return 1; }

scalar radius_effective(int mode, const Parameters* p) {
    return mode == 1 ? p->radius_lg : p->radius_lg + 2 * p->radius_sm - p->penetration;
}

// Written in volumes, since the number of small spheres on a large one has no limit as they shrink.
real intensity(real q, const Parameters* p) {
    const scalar attached = p->volfraction_sm * p->surface_fraction;
    const scalar coverage = attached == 0 ? 0 : attached / p->volfraction_lg;  // small volume per large volume
    const real large_contrast = fabs(p->sld_lg - p->sld_solvent);
    const real small_contrast = fabs(p->sld_sm - p->sld_solvent);
    const real total_contrast = large_contrast + coverage * small_contrast;
    const real inverse_total = total_contrast == 0 ? (real)0 : 1 / total_contrast;

    const real small_shape = sphere_shape(q * p->radius_sm);
    const real one_small = ball_volume(p->radius_sm) * square(small_contrast * small_shape);
    const real placement = sinc(q * (p->radius_lg + p->penetration * p->radius_sm));
    const real mean_amplitude =
        large_contrast * sphere_shape(q * p->radius_lg) + coverage * small_contrast * small_shape * placement;
    const real berry =
        ball_volume(p->radius_lg) * square(mean_amplitude) + coverage * one_small * (1 - square(placement));

    const real strength = p->volfraction_lg * square(large_contrast) + attached * coverage * square(small_contrast);
    return 1e-4 * (strength * square(inverse_total) * berry + (p->volfraction_sm - attached) * one_small);
}
