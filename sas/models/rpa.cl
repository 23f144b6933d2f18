// The components A, B, C and D have the indices 0 to 3, and D is eliminated by incompressibility. The ideal
// correlations are never inverted, since they are singular at q = 0 and for an absent component.

typedef struct {
    int chain[4];        // components with the same number are blocks of one molecule
    bool one_molecule;   // nothing but a single kind of chain is present
    scalar weight[4];    // sqrt(N Phi v), or 0 for a component that the case lacks
    scalar gyration[4];  // the squared radius of gyration of each block
    scalar contrast[3];  // against D
    scalar interaction[3][3];
} Setup;

enum { OVERFILLED = 1, NO_VOLUME };

static inline void set_up_interactions(Setup* setup, const Parameters* p) {
    const scalar pairs[3][3] = {{0, p->K12, p->K13}, {p->K12, 0, p->K23}, {p->K13, p->K23, 0}};
    const scalar with_d[3] = {p->K14, p->K24, p->K34};
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) setup->interaction[i][j] = pairs[i][j] - with_d[i] - with_d[j];
    }
}

int set_up(Setup* setup, const Parameters* p) {
    // For each case, the molecule of each component; 0 where it has no such component.
    const int chains[10][4] = {{0, 0, 1, 2}, {0, 0, 1, 1}, {0, 1, 2, 3}, {0, 1, 2, 2}, {0, 1, 1, 1},
                               {1, 2, 3, 4}, {1, 2, 3, 3}, {1, 2, 2, 2}, {1, 1, 2, 2}, {1, 1, 1, 1}};
    const int mixture = (int)(p->case_num + 0.5);
    const scalar femtometre_root_avogadro = 1e-13 * sqrt(6.022045e23);

    scalar remainder = 1;
    int first_chain = 0;
    setup->one_molecule = true;
    for (int i = 0; i < 4; ++i) {
        const int chain = chains[mixture][i];
        if (chain != 0 && !(p->v[i] > 0)) return NO_VOLUME;
        if (remainder < -1e-12) return OVERFILLED;
        const scalar fraction = chain == 0 ? 0 : i < 3 ? p->Phi[i] : fmax(remainder, 0.0);
        remainder -= fraction;

        setup->chain[i] = chain;
        setup->weight[i] = sqrt(p->N[i] * fraction * p->v[i]);
        setup->gyration[i] = chain == 0 ? 0 : p->N[i] * square(p->b[i]) / 6;
        if (i < 3)
            setup->contrast[i] = chain == 0 ? 0 : femtometre_root_avogadro * (p->L[i] / p->v[i] - p->L[3] / p->v[3]);
        if (fraction > 0 && first_chain == 0) first_chain = chain;
        if (fraction > 0 && chain != first_chain) setup->one_molecule = false;
    }
    set_up_interactions(setup, p);
    return 0;
}

// The Debye function less 1, for x up to 0.1.
static inline real debye_excess(real x) {
    real series = 1;
    for (int n = 12; n > 3; --n) series = 1 - series * x * (1.0 / n);
    return -series * x / 3;
}

// Correlations of ideal Gaussian chains. In the lanes that are `reduced`, each is given less its value at q = 0.
static inline void ideal_correlations(const Setup* setup, const real* x, mask reduced, real ideal[4][4]) {
    // Factors of a block at an end of the pair, and of one in between, each also less 1.
    real end[4], end_excess[4], between[4], between_excess[4];
    for (int i = 0; i < 4; ++i) {
        const real debye = exprel2(-x[i]);
        end[i] = exprel(-x[i]);
        end_excess[i] = -0.5 * x[i] * debye;
        between[i] = exponential(-x[i]);
        between_excess[i] = -x[i] * end[i];
        ideal[i][i] = square(setup->weight[i]) * (reduced ? debye_excess(x[i]) : debye);
    }
    for (int i = 0; i < 3; ++i) {
        real path = end[i], path_excess = end_excess[i];
        for (int j = i + 1; j < 4; ++j) {
            const scalar weight = setup->chain[i] == setup->chain[j] ? setup->weight[i] * setup->weight[j] : 0;
            ideal[i][j] = ideal[j][i] = weight * (reduced ? path_excess + path * end_excess[j] : path * end[j]);
            path_excess += path * between_excess[j];
            path *= between[j];
        }
    }
}

// Correlations of A, B and C in the incompressible melt without interactions: S0 - (S0 1)(S0 1)' / (1' S0 1).
// In a pure copolymer the two terms are equal at q = 0, so at low q that part, w w', is taken out by hand.
static inline void athermal_correlations(const Setup* setup, real q, real athermal[3][3]) {
    const scalar* w = setup->weight;
    real x[4], ideal[4][4], rows[4];
    for (int i = 0; i < 4; ++i) x[i] = square(q) * setup->gyration[i];
    const mask reduced = x[0] + x[1] + x[2] + x[3] < (setup->one_molecule ? 0.1 : 0);
    ideal_correlations(setup, x, reduced, ideal);

    for (int i = 0; i < 4; ++i) rows[i] = ideal[i][0] + ideal[i][1] + ideal[i][2] + ideal[i][3];
    const real total = rows[0] + rows[1] + rows[2] + rows[3];
    const scalar w_total = w[0] + w[1] + w[2] + w[3];
    const real scale = 1 / (reduced ? total + square(w_total) : total);
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            const real minor = ideal[i][j] * total - rows[i] * rows[j];
            const real mixed =
                w[i] * w[j] * total + w_total * (w_total * ideal[i][j] - w[i] * rows[j] - w[j] * rows[i]);
            athermal[i][j] = scale * (reduced ? minor + mixed : minor);
        }
    }
}

// I = contrast' (1 + athermal interaction)^-1 athermal contrast, by Cramer's rule.
real intensity(real q, const Parameters* p, const Setup* setup) {
    real athermal[3][3], system[3][3], right[3];
    athermal_correlations(setup, q, athermal);
    for (int i = 0; i < 3; ++i) {
        right[i] = 0;
        for (int j = 0; j < 3; ++j) {
            right[i] += athermal[i][j] * setup->contrast[j];
            system[i][j] = i == j ? 1.0 : 0.0;
            for (int k = 0; k < 3; ++k) system[i][j] += athermal[i][k] * setup->interaction[k][j];
        }
    }

    real sum = 0, determinant = 0;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            const real cofactor = system[(i + 1) % 3][(j + 1) % 3] * system[(i + 2) % 3][(j + 2) % 3] -
                                  system[(i + 1) % 3][(j + 2) % 3] * system[(i + 2) % 3][(j + 1) % 3];
            sum += setup->contrast[j] * cofactor * right[i];
            if (i == 0) determinant += system[0][j] * cofactor;
        }
    }
    return sum / determinant;
}
