typedef struct {
    scalar diameter;
    CoreQuadratic core;
} Setup;

enum { OVERFILLED = 1, TOO_STICKY };

int set_up(Setup* setup, const Parameters* p) {
    // The particles act as Baxter's adhesive spheres, with the outer diameter of the well.
    setup->diameter = 2 * p->radius_effective / (1 - p->perturb);
    const scalar eta = p->volfraction / cube(1 - p->perturb);
    if (!(eta < 1)) return OVERFILLED;

    // The smaller root of eta lambda^2 / 12 - linear lambda + contact = 0, in a form that holds as eta goes to 0.
    const scalar linear = p->stickiness + eta / (1 - eta);
    const scalar contact = (1 + 0.5 * eta) / square(1 - eta);
    const scalar discriminant = square(linear) - eta * contact / 3;
    if (discriminant < 0 || (linear <= 0 && eta > 0)) return TOO_STICKY;
    const scalar adhesion = eta > 0 ? 2 * eta * contact / (linear + sqrt(discriminant)) : 0;  // eta lambda
    if (adhesion * (1 - eta) >= 1 + 2 * eta) return TOO_STICKY;

    setup->core = hard_core(eta, -adhesion, -0.5 * adhesion);
    setup->core.value = -adhesion;
    return 0;
}

real intensity(real q, const Parameters* p, const Setup* setup) {
    return core_structure_factor(setup->diameter * q, setup->core);
}
