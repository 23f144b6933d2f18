// With one Yukawa tail, the mean spherical approximation reduces to one equation in Ginoza's scaling parameter G:
//     G (G + z) Y^2 = 6 eta U,    Y = Y0 + Y1 G,    and then    g(1) = g_hard(1) - U / Y^2,
// where U is the repulsion at contact in kT. The left side rises from 0, so there is just one positive root, and the
// diameter at which g(1) = 0 can be found without solving for it.

typedef struct {
    scalar diameter;
    CoreQuadratic core;
    Tail tail;
} Setup;

enum { NO_RADIUS = 1, NO_TEMPERATURE, NO_PERMITTIVITY, OVERFILLED, CRYSTALLINE };

#define CLOSE_PACKING 0.74048

// The fluid, with the hard core of each particle swollen by some factor.
typedef struct {
    scalar eta;
    Screening screening;
    scalar hard_contact;  // g(1) without the charge
    scalar y0, y1;
} Fluid;

static inline Fluid swollen_fluid(scalar eta, scalar z, scalar swelling) {
    Fluid fluid;
    fluid.eta = eta * cube(swelling);
    fluid.screening = screening_of(z * swelling);
    const scalar* phi = fluid.screening.phi;
    fluid.hard_contact = (1 + 0.5 * fluid.eta) / square(1 - fluid.eta);
    fluid.y0 = 1 + core_laplace(hard_core(fluid.eta, 0, 0), &fluid.screening);
    fluid.y1 = phi[1] + 12 * fluid.eta / (1 - fluid.eta) * (0.5 * phi[2] - phi[3]);
    return fluid;
}

// The positive G for which G (G + z) = product.
static inline scalar scaling_root(scalar z, scalar product) {
    return 2 * product / (z + sqrt(square(z) + 4 * product));
}

// The logarithm of the repulsion that would bring g(1) to 0, over the actual one. It rises with the swelling.
static scalar contact_margin(scalar eta, scalar z, scalar repulsion, scalar swelling) {
    const Fluid fluid = swollen_fluid(eta, z, swelling);
    const scalar y = fluid.y0 + fluid.y1 * scaling_root(fluid.screening.z, 6 * fluid.eta * fluid.hard_contact);
    return log(fluid.hard_contact * square(y) * swelling / repulsion) + z * (swelling - 1);
}

// Hansen and Hayter's rescaling: the least swelling that makes g(1) >= 0, or 0 if the cores would not fit.
// Regula falsi with Anderson and Bjorck's weighting, run to the last bit so that S is smooth in the parameters.
static scalar least_swelling(scalar eta, scalar z, scalar repulsion) {
    scalar last = 1, last_margin = contact_margin(eta, z, repulsion, last);
    if (last_margin >= 0) return 1;
    // The margin exceeds log(swelling / repulsion), which gives a second upper bound.
    scalar other = fmin(cbrt(CLOSE_PACKING / eta), repulsion), other_margin = contact_margin(eta, z, repulsion, other);
    if (other < 1 || other_margin < 0) return 0;

    for (int iteration = 0; iteration < 100; ++iteration) {
        const scalar step = last_margin * (other - last) / (last_margin - other_margin);
        if (fabs(step) <= 4 * SCALAR_EPSILON * last) break;
        const scalar margin = contact_margin(eta, z, repulsion, last + step);
        if ((margin < 0) == (last_margin < 0)) {
            const scalar progress = 1 - margin / last_margin;
            other_margin *= progress > 0 ? progress : 0.5;
        } else {
            other = last;
            other_margin = last_margin;
        }
        last += step;
        last_margin = margin;
    }
    return last;
}

// Newton's method falls steadily to the root, since the equation is convex and the start is an upper bound.
static scalar scaling_parameter(const Fluid* fluid, scalar repulsion) {
    const scalar z = fluid->screening.z;
    scalar root = scaling_root(z, 6 * fluid->eta * fmin(repulsion / square(fluid->y0), fluid->hard_contact));
    for (int iteration = 0; iteration < 100; ++iteration) {
        const scalar y = fluid->y0 + fluid->y1 * root;
        const scalar product = root * (root + z);
        const scalar step =
            (product * square(y) - 6 * fluid->eta * repulsion) / (y * ((2 * root + z) * y + 2 * product * fluid->y1));
        root -= step;
        if (step <= 1e-9 * root) break;
    }
    return root;
}

// The Bjerrum length in Angstrom. The model is defined with these values of the constants.
static inline scalar bjerrum_length(const Parameters* p) {
    const scalar electron_charge = 1.602189e-19, boltzmann = 1.380662e-23, permittivity = 8.85418782e-12;
    return 1e10 * square(electron_charge) / (4 * PI * permittivity * boltzmann) / (p->dielectconst * p->temperature);
}

// Counterions and the ions of the salt, per cubic Angstrom.
static inline scalar ion_density(const Parameters* p) {
    const scalar molar = 6.022e-4;
    return p->charge * p->volfraction / ball_volume(p->radius_effective) + 2 * molar * p->concentration_salt;
}

int set_up(Setup* setup, const Parameters* p) {
    if (!(p->radius_effective > 0)) return NO_RADIUS;
    if (!(p->temperature > 0)) return NO_TEMPERATURE;
    if (!(p->dielectconst > 0)) return NO_PERMITTIVITY;
    const scalar eta = p->volfraction;
    if (!(eta < 1)) return OVERFILLED;

    // With no particles any tail gives S = 1, but that of the formulae would be unscreened.
    const scalar diameter = 2 * p->radius_effective;
    const scalar bjerrum = bjerrum_length(p);
    const scalar z = eta > 0 ? diameter * sqrt(4 * PI * bjerrum * ion_density(p)) : 1;
    const scalar repulsion = square(p->charge / (1 + 0.5 * z)) * bjerrum / diameter;
    const scalar swelling = eta > 0 ? least_swelling(eta, z, repulsion) : 1;
    if (swelling == 0) return CRYSTALLINE;

    const Fluid fluid = swollen_fluid(eta, z, swelling);
    const scalar root = scaling_parameter(&fluid, repulsion / swelling * exp(z * (1 - swelling)));
    const scalar y = fluid.y0 + fluid.y1 * root;
    const scalar hard_energy = 12 * fluid.eta * core_energy(hard_core(fluid.eta, 0, 0), &fluid.screening);
    setup->diameter = diameter * swelling;
    setup->tail = tail_of(fluid.eta, &fluid.screening, -2 * root * y, (hard_energy - root / y) / fluid.y0);
    setup->core = core_under_tails(fluid.eta, &setup->tail, 1);
    return 0;
}

real intensity(real q, const Parameters* p, const Setup* setup) {
    return yukawa_structure_factor(setup->diameter * q, setup->core, &setup->tail, 1);
}
