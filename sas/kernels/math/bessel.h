// Bessel functions of the first kind: a polynomial in x^2 below SAS_FAR_ARGUMENT, and an amplitude times one sine
// above.

static inline real centred_square(real x) { return fma(x, x, (real)-SAS_NEAR_CENTRE); }

// 1 / x, and its square root. A GPU has one instruction for 1 / sqrt(x); a CPU needs the inverse sooner than the root.
static inline real inverse_and_root(real x, real* root) {
#if SAS_LANES == 1
    *root = rsqrt(x);
    return *root * *root;
#else
    *root = sqrt(1 / x);
    return 1 / x;
#endif
}

// 2 J1(x) / x.
static inline real jinc(real x) {
    const real size = fabs(x);
    real result = 0;
    if (any_lane(size < SAS_FAR_ARGUMENT)) {
        result = jinc_near(centred_square(x));
        if (all_lanes(size < SAS_FAR_ARGUMENT)) return result;
    }
    real root;
    const real inverse = inverse_and_root(size, &root);
    const real z = inverse * inverse;
    const real wave = shifted_sine(capped_angle(size), -PI / 4, inverse * jinc_phase(z));
    return size < SAS_FAR_ARGUMENT ? result : root * inverse * jinc_amplitude(z) * wave;
}

static inline real bessel_j1(real x) { return x / 2 * jinc(x); }

static inline real bessel_j0(real x) {
    const real size = fabs(x);
    real result = 0;
    if (any_lane(size < SAS_FAR_ARGUMENT)) {
        result = j0_near(centred_square(x));
        if (all_lanes(size < SAS_FAR_ARGUMENT)) return result;
    }
    real root;
    const real inverse = inverse_and_root(size, &root);
    const real z = inverse * inverse;
    const real wave = shifted_sine(capped_angle(size), PI / 4, inverse * j0_phase(z));
    return size < SAS_FAR_ARGUMENT ? result : root * j0_amplitude(z) * wave;
}

// The recurrence is stable upwards as far as order x. Each order past that multiplies in the ratio J(k) / J(k - 1),
// which is stable downwards and can neither overflow nor meet a pole there.
static inline real bessel_jn(int n, real x) {
    const int order = n < 0 ? -n : n;
    const real size = fabs(x);
    real result = bessel_j0(size);
    real next = bessel_j1(size);
    const real step = 2 / (size < 1 ? 1 : size);
    for (int k = 1; k <= order && any_lane(size >= (scalar)k); ++k) {
        const real after = (scalar)k * step * next - result;
        result = size >= (scalar)k ? next : result;
        next = after;
    }
    real ratio = 0;
    if (any_lane(size < (scalar)order)) {
        const int start = order + 8 + (int)(8 * cbrt((scalar)order));
        for (int k = start; k > 0 && any_lane(size < (scalar)k); --k) {
            ratio = size / ((scalar)(2 * k) - size * ratio);
            if (k <= order) result = size < (scalar)k ? result * ratio : result;
        }
    }
    if (order % 2 == 0) return result;
    return (n < 0 ? -x : x) < 0 ? -result : result;
}
