typedef CoreQuadratic Setup;

int set_up(Setup* setup, const Parameters* p) {
    // In P@S a hollow particle scales the volume fraction up, past its limits.
    if (!(p->volfraction < 1)) return 1;
    *setup = hard_core(p->volfraction, 0, 0);
    return 0;
}

real intensity(real q, const Parameters* p, const Setup* setup) {
    return core_structure_factor(2 * p->radius_effective * q, *setup);
}
