// In the core, -c(r) = step + ramp (1 - r) + lens (1 - 3r/2 + r^3/2), with r in diameters. These three shapes have
// transforms that do not cancel at low q. The weights include 24 eta and the transform's value at 0.
typedef struct {
    scalar step, ramp, lens, well;
} Setup;

enum { OVERFILLED = 1, SEPARATED };

int set_up(Setup* setup, const Parameters* p) {
    const scalar eta = p->volfraction;
    if (!(eta < 1)) return OVERFILLED;

    // Sharma and Sharma's core, -c(r) = alpha + beta r + gamma r^3.
    const scalar scale = 1 / square(square(1 - eta));
    const scalar alpha = scale * (square(1 + 2 * eta) + cube(eta) * (eta - 4));
    const scalar beta = -scale * eta / 3 * (18 + eta * (20 + eta * (square(eta) - 12)));
    const scalar gamma = 0.5 * eta * alpha;

    setup->step = 8 * eta * (alpha + beta + gamma + p->welldepth);
    setup->ramp = -2 * eta * (beta + 3 * gamma);
    setup->lens = 2 * eta * gamma;
    setup->well = -8 * eta * p->welldepth * cube(p->wellwidth);
    return 1 + setup->step + setup->ramp + setup->lens + setup->well > 0 ? 0 : SEPARATED;
}

real intensity(real q, const Parameters* p, const Setup* setup) {
    const real x = q * p->radius_effective;
    const real ball = sphere_shape(x);
    return 1 / (1 + setup->step * sphere_shape(2 * x) + (setup->ramp * sinc(x) + setup->lens * ball) * ball +
                setup->well * sphere_shape(2 * p->wellwidth * x));
}
