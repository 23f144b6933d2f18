static inline scalar outer_radius(scalar shells, const Parameters* p) {
    return p->radius + shells * p->thick_shell + (shells - 1) * p->thick_solvent;
}

scalar form_volume(const Parameters* p) { return ball_volume(outer_radius(nearest_count(p->n_shells), p)); }

// The count is not rounded here, as in sasmodels.
scalar radius_effective(int mode, const Parameters* p) { return outer_radius(p->n_shells, p); }

// Sums of cos(q s) and of s sin(q s) / q over a row of offsets s that is centred on 0.
typedef struct {
    real cosine, moment;
} RowSums;

// The first sum is a grating's sin(n x) / sin(x), and the second follows from its derivative. Both are taken about the
// nearest peak, where the quotient would be 0 / 0.
static inline RowSums row_sums(real q, scalar count, scalar spacing) {
    const real x = 0.5 * spacing * q;
    const real order = rint(x * (1 / PI));
    const real miss = x - PI * order;
    const real turns = 0.5 * (count - 1) * order;
    const real peak = (turns == rint(turns) ? (real)count : (real)-count) / square(sinc(miss));
    const real bend = square(count) * sphere_shape(count * miss) * sinc(miss) - sinc(count * miss) * sphere_shape(miss);
    RowSums sums;
    sums.cosine = peak * sinc(count * miss) * sinc(miss);
    sums.moment = peak * bend * (square(spacing) / 12) * (order == 0 ? (real)1 : miss / x);
    return sums;
}

real amplitude(real q, const Parameters* p) {
    const scalar shells = nearest_count(p->n_shells);
    const scalar middle = 0.5 * (p->radius + outer_radius(shells, p));
    const RowSums row = row_sums(q, shells, p->thick_shell + p->thick_solvent);
    const real cosines = row.cosine * cosine(q * middle);
    const real sines = row.cosine * square(middle) * sinc(q * middle) + row.moment * cosine(q * middle);
    const ShellWeights weights = shell_weights(q, p->thick_shell);
    return 1e-2 * sqrt(p->volfraction) * (p->sld - p->sld_solvent) *
           (weights.by_sine * sines + weights.by_cosine * cosines);
}
