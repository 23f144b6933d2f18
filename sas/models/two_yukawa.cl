// The closure gives four polynomial equations in the amplitudes and energies of the two tails. Only one of their many
// roots leaves the core empty: the one whose Q(k) has no zero in the upper half-plane. Hard spheres have such a Q, and
// no zero can cross the real axis while S stays finite. So the root is followed as the potential is switched on.

typedef struct {
    CoreQuadratic core;
    Tail tails[2];
} Setup;

enum { OVERFILLED = 1, SEPARATED };

#define UNKNOWNS 4  // the two amplitudes, then the two energies

// S is continuous as z goes to 0, but the equations divide by it.
#define WEAKEST_SCREENING 1e-7

typedef struct {
    scalar eta;
    Screening screening[2];
    scalar repulsion[2];  // at contact, in kT
} Fluid;

static inline Setup factor_of(const Fluid* fluid, const scalar* unknowns) {
    Setup factor;
    for (int i = 0; i < 2; ++i)
        factor.tails[i] = tail_of(fluid->eta, &fluid->screening[i], unknowns[i], unknowns[2 + i]);
    factor.core = core_under_tails(fluid->eta, factor.tails, 2);
    return factor;
}

// For each tail: c(r) must have its strength, and g(r) must give its energy.
static void closure_errors(const Fluid* fluid, const scalar* unknowns, scalar* errors) {
    const Setup factor = factor_of(fluid, unknowns);
    const scalar packing = 12 * fluid->eta;
    for (int i = 0; i < 2; ++i) {
        const Screening* at = &fluid->screening[i];
        scalar laplace = 1 + core_laplace(factor.core, at);
        scalar energy = packing * core_energy(factor.core, at);
        for (int j = 0; j < 2; ++j) {
            const Tail* tail = &factor.tails[j];
            const scalar range = 1 / (at->z + tail->z);
            laplace -= range * (tail->at_origin + core_laplace(tail->source, at));
            energy += range * (tail->source.value - packing * (core_energy(tail->source, at) + tail->depth_moment));
        }
        errors[i] = at->z * unknowns[i] * laplace + packing * fluid->repulsion[i];
        errors[2 + i] = unknowns[2 + i] * laplace - energy;
    }
}

// Gauss-Jordan elimination with row pivoting. The last column holds the right side, and then the solution.
static void solve_linear(scalar rows[UNKNOWNS][UNKNOWNS + 1]) {
    for (int column = 0; column < UNKNOWNS; ++column) {
        int pivot = column;
        for (int row = column + 1; row < UNKNOWNS; ++row) {
            if (fabs(rows[row][column]) > fabs(rows[pivot][column])) pivot = row;
        }
        const scalar scale = 1 / rows[pivot][column];
        for (int entry = column; entry <= UNKNOWNS; ++entry) {
            const scalar scaled = scale * rows[pivot][entry];
            rows[pivot][entry] = rows[column][entry];
            rows[column][entry] = scaled;
        }
        for (int row = 0; row < UNKNOWNS; ++row) {
            const scalar multiple = row == column ? 0 : rows[row][column];
            for (int entry = column; entry <= UNKNOWNS; ++entry) rows[row][entry] -= multiple * rows[column][entry];
        }
    }
}

// Takes one step of Newton's method and returns its relative length.
static scalar newton_step(const Fluid* fluid, scalar* unknowns) {
    scalar rows[UNKNOWNS][UNKNOWNS + 1], above[UNKNOWNS], below[UNKNOWNS];
    // The errors are quadratic in any one unknown, so central differences are exact.
    for (int column = 0; column < UNKNOWNS; ++column) {
        const scalar centre = unknowns[column], offset = fabs(centre) + 0.01;
        unknowns[column] = centre + offset;
        closure_errors(fluid, unknowns, above);
        unknowns[column] = centre - offset;
        closure_errors(fluid, unknowns, below);
        unknowns[column] = centre;
        for (int row = 0; row < UNKNOWNS; ++row) rows[row][column] = (above[row] - below[row]) / (2 * offset);
    }
    closure_errors(fluid, unknowns, above);
    for (int row = 0; row < UNKNOWNS; ++row) rows[row][UNKNOWNS] = above[row];
    solve_linear(rows);

    scalar length = 0;
    for (int i = 0; i < UNKNOWNS; ++i) {
        unknowns[i] -= rows[i][UNKNOWNS];
        length += fabs(rows[i][UNKNOWNS]) / (1 + fabs(unknowns[i]));
    }
    return length;
}

// Q at k = 0, which passes through 0 at the spinodal.
static inline scalar forward_factor(const Setup* factor) {
    scalar sum = 1 + factor->core.slope / 2 + factor->core.curvature / 6;
    for (int i = 0; i < 2; ++i) {
        const Tail* tail = &factor->tails[i];
        sum -= (tail->at_origin + tail->source.value + tail->source.curvature / 6) / tail->z;
    }
    return sum;
}

// Moves to the nearby root. Gives up unless the steps shrink fast, for then it might be on its way to another.
static bool converge(const Fluid* fluid, scalar* unknowns) {
    scalar allowed = 1;
    while (true) {
        const scalar length = newton_step(fluid, unknowns);
        if (length < 1e-7) break;
        if (!(length < allowed)) return false;
        allowed = 0.25 * length;
    }
    const Setup factor = factor_of(fluid, unknowns);
    return forward_factor(&factor) > 0;
}

// Raises one tail from nothing to its full strength, in strides as long as the root can follow.
static bool switch_on(Fluid* fluid, int tail, scalar repulsion, scalar* unknowns) {
    scalar reached = 0, stride = 1;
    for (int attempt = 0; attempt < 2000 && stride > 1e-9 * reached; ++attempt) {
        const scalar target = fmin(reached + stride, 1.0);
        fluid->repulsion[tail] = target * repulsion;
        scalar trial[UNKNOWNS];
        for (int i = 0; i < UNKNOWNS; ++i) trial[i] = unknowns[i];
        if (converge(fluid, trial)) {
            for (int i = 0; i < UNKNOWNS; ++i) unknowns[i] = trial[i];
            if (target == 1) return true;
            reached = target;
            stride *= 2;
        } else {
            stride = 0.25 * (target - reached);
        }
    }
    return false;
}

int set_up(Setup* setup, const Parameters* p) {
    if (!(p->volfraction < 1)) return OVERFILLED;
    Fluid fluid = {p->volfraction,
                   {screening_of(fmax(p->z1, WEAKEST_SCREENING)), screening_of(fmax(p->z2, WEAKEST_SCREENING))},
                   {0, 0}};
    const CoreQuadratic hard = hard_core(fluid.eta, 0, 0);
    scalar unknowns[UNKNOWNS];
    for (int i = 0; i < 2; ++i) {
        const Screening* at = &fluid.screening[i];
        unknowns[i] = 0;
        unknowns[2 + i] = 12 * fluid.eta * core_energy(hard, at) / (1 + core_laplace(hard, at));
    }

    // Repulsion first: without it, the attraction might separate the fluid on the way.
    for (int turn = 0; turn < 2; ++turn) {
        const int tail = p->k1 >= p->k2 ? turn : 1 - turn;
        if (!switch_on(&fluid, tail, tail == 0 ? p->k1 : p->k2, unknowns)) return SEPARATED;
    }
    *setup = factor_of(&fluid, unknowns);
    return 0;
}

real intensity(real q, const Parameters* p, const Setup* setup) {
    return yukawa_structure_factor(2 * p->radius_effective * q, setup->core, setup->tails, 2);
}
