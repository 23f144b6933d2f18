// The mean spherical approximation for hard spheres with Yukawa tails. Needs baxter.h.
//
// A tail c(r) = K exp(-z (r - 1)) / r adds to 12 eta Q(r) a part P(r), which is u exp(-z (r - 1)) outside the core.
// Inside, P' + z P is a quadratic. P is fixed by the `amplitude` u and by the `energy`, 12 eta times the integral of
// r (g(r) - 1) exp(-z (r - 1)) outside the core. In these variables nothing overflows at large z, and no more than a
// factor z cancels at small z.

typedef struct {
    scalar z;
    scalar phi[6];  // phi[0] = exp(-z), and phi[n] integrates exp(-z r) (1 - r)^(n - 1) / (n - 1)! over the core
} Screening;

typedef struct {
    scalar z;
    scalar at_origin;      // P(0)
    CoreQuadratic source;  // P' + z P
    scalar integral;       // of P over the core
    scalar depth_moment;   // of (1 - r) P over the core
} Tail;

static inline Screening screening_of(scalar z) {
    const scalar inverse_factorial[5] = {1, 1, 0.5, 1.0 / 6, 1.0 / 24};
    Screening screening;
    screening.z = z;
    // The recurrence phi[n] + z phi[n + 1] = 1 / n! is stable downwards for small z and upwards for large.
    if (z < 1) {
        scalar series = 1;
        for (int n = 20; n > 5; --n) series = 1 - series * z * (1.0 / n);
        screening.phi[5] = series / 120;
        for (int n = 4; n >= 0; --n) screening.phi[n] = inverse_factorial[n] - z * screening.phi[n + 1];
    } else {
        screening.phi[0] = exp(-z);
        for (int n = 0; n < 5; ++n) screening.phi[n + 1] = (inverse_factorial[n] - screening.phi[n]) / z;
    }
    return screening;
}

static inline scalar phi_step(const Screening* screening, int n) { return screening->phi[n] - screening->phi[n + 1]; }

// The Laplace transform at z.
static inline scalar core_laplace(CoreQuadratic core, const Screening* at) {
    return core.value * at->phi[1] + core.slope * at->phi[2] + core.curvature * at->phi[3];
}

// What `core`, as a part of -12 eta Q(r), adds to the energy of a tail, per 12 eta and times Q's Laplace transform.
static inline scalar core_energy(CoreQuadratic core, const Screening* at) {
    return core.value * phi_step(at, 2) + core.slope * phi_step(at, 3) + core.curvature * phi_step(at, 4);
}

static inline Tail tail_of(scalar eta, const Screening* screening, scalar amplitude, scalar energy) {
    const scalar packed = 12 * eta * amplitude;
    const scalar coupled = energy * amplitude;
    Tail tail;
    tail.z = screening->z;
    tail.at_origin = amplitude - packed * phi_step(screening, 2) + coupled * screening->phi[1];
    tail.source.value = tail.z * amplitude + packed * phi_step(screening, 1) - coupled * screening->phi[0];
    tail.source.slope = 0;
    tail.source.curvature = -packed;
    tail.integral = tail.at_origin + packed * phi_step(screening, 3) - coupled * screening->phi[2];
    tail.depth_moment = 0.5 * tail.at_origin + packed * phi_step(screening, 4) - coupled * screening->phi[3];
    return tail;
}

static inline CoreQuadratic core_under_tails(scalar eta, const Tail* tails, int count) {
    scalar integral = 0, moment = 0;
    for (int i = 0; i < count; ++i) {
        integral -= tails[i].integral;
        moment -= tails[i].integral - tails[i].depth_moment;
    }
    return hard_core(eta, integral, moment);
}

static inline real yukawa_structure_factor(real k, CoreQuadratic core, const Tail* tails, int count) {
    const CoreTransforms transforms = core_transforms(k);
    Complex factor = core_transform(1, core, &transforms);
    for (int i = 0; i < count; ++i) {
        const Complex source = core_transform(tails[i].at_origin, tails[i].source, &transforms);
        factor = complex_difference(factor, complex_quotient(source, complex_number((real)tails[i].z, -k)));
    }
    return 1 / complex_norm(factor);
}
