// Baxter's factorisation for mixtures makes the intensity a sum of squares, I = sum of volfraction V |t|^2, where the
// screened amplitudes t of the two species solve a pair of linear equations. It holds at q = 0 and for very unequal
// sizes, where the direct correlation functions cancel.

typedef struct {
    scalar radius[2], volfraction[2];
    scalar free_volume;
    scalar surface;  // per volume
} Setup;

int set_up(Setup* setup, const Parameters* p) {
    // Spheres this small stand for the limit of no size at a fixed volume fraction.
    const scalar point = 1e-8 * fmax(p->radius_lg, p->radius_sm) + 1e-30;
    setup->radius[0] = fmax(p->radius_lg, point);
    setup->radius[1] = fmax(p->radius_sm, point);
    setup->volfraction[0] = p->volfraction_lg;
    setup->volfraction[1] = p->volfraction_sm;
    setup->free_volume = 1 - p->volfraction_lg - p->volfraction_sm;
    setup->surface = 3 * (p->volfraction_lg / setup->radius[0] + p->volfraction_sm / setup->radius[1]);
    return setup->free_volume > 0 ? 0 : 1;
}

// The equation of one species: own t_own + other t_other = amplitude.
typedef struct {
    Complex own, other;
    real amplitude;
} Equation;

// The weight of the species `source` in the equation of a species with the transforms `ball` and `surface`.
static inline Complex coupling(const Setup* setup, int source, real ball, Complex surface) {
    const scalar weight = setup->volfraction[source] / setup->free_volume;
    const scalar radius = setup->radius[source];
    return complex_number(weight * ((1 + radius * setup->surface / setup->free_volume) * ball + radius * surface.re),
                          weight * radius * surface.im);
}

static inline Equation equation_of(const Setup* setup, int species, real q, real contrast) {
    const real x = q * setup->radius[species];
    real sin_x, cos_x;
    sine_cosine(x, &sin_x, &cos_x);
    const real ball = sphere_shape(x);
    const Complex surface = complex_number(3 / setup->radius[species] * sinc(x), -q * ball);
    const Equation equation = {complex_sum(complex_number(cos_x, -sin_x), coupling(setup, species, ball, surface)),
                               coupling(setup, 1 - species, ball, surface), 1e-2 * contrast * ball};
    return equation;
}

// |t|^2 for the species of the equation `mine`, times the norm of the determinant.
static inline real screened_norm(Equation mine, Equation theirs) {
    return complex_norm(
        complex_difference(complex_scaled(mine.amplitude, theirs.own), complex_scaled(theirs.amplitude, mine.other)));
}

real intensity(real q, const Parameters* p, const Setup* setup) {
    const Equation large = equation_of(setup, 0, q, p->sld_lg - p->sld_solvent);
    const Equation small = equation_of(setup, 1, q, p->sld_sm - p->sld_solvent);
    const Complex determinant =
        complex_difference(complex_product(large.own, small.own), complex_product(large.other, small.other));
    return (p->volfraction_lg * ball_volume(p->radius_lg) * screened_norm(large, small) +
            p->volfraction_sm * ball_volume(p->radius_sm) * screened_norm(small, large)) /
           complex_norm(determinant);
}
