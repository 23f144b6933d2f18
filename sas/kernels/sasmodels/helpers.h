// The helpers that sasmodels offers its C files, under its names (see c99.h), made of our own functions.

#define sasmodels_sas_sinx_x(x) SAS_NUMBER(sinc(x))
#define sasmodels_sas_3j1x_x(x) SAS_NUMBER(sphere_shape(x))
#define sasmodels_sas_2J1x_x(x) SAS_NUMBER(jinc(x))
#define sasmodels_sas_J0(x) SAS_NUMBER(bessel_j0(x))
#define sasmodels_sas_J1(x) SAS_NUMBER(bessel_j1(x))
#define sasmodels_sas_JN(n, x) SAS_NUMBER(bessel_jn(n, x))
#define sasmodels_sas_Si(x) SAS_NUMBER(sine_integral(x))
#define sasmodels_sas_erf(x) sasmodels_erf(x)
#define sasmodels_sas_erfc(x) sasmodels_erfc(x)
#define sasmodels_sas_gamma(x) sasmodels_tgamma(x)
#define sasmodels_sas_gammaln(x) sasmodels_lgamma(x)
#define sasmodels_sas_gammainc(a, x) SAS_NUMBER(gamma_p(a, x))
#define sasmodels_sas_gammaincc(a, x) SAS_NUMBER(gamma_q(a, x))

// The same functions under their names in Cephes and POSIX.
#define sasmodels_gammaln(x) sasmodels_sas_gammaln(x)
#define sasmodels_gammainc(a, x) sasmodels_sas_gammainc(a, x)
#define sasmodels_gammaincc(a, x) sasmodels_sas_gammaincc(a, x)
#define sasmodels_cephes_lgam(x) sasmodels_sas_gammaln(x)
#define sasmodels_cephes_igam(a, x) sasmodels_sas_gammainc(a, x)
#define sasmodels_cephes_igamc(a, x) sasmodels_sas_gammaincc(a, x)
#define sasmodels_cephes_erf(x) sasmodels_erf(x)
#define sasmodels_cephes_erfc(x) sasmodels_erfc(x)
#define sasmodels_cephes_j0(x) sasmodels_sas_J0(x)
#define sasmodels_cephes_j1(x) sasmodels_sas_J1(x)
#define sasmodels_cephes_jn(n, x) sasmodels_sas_JN(n, x)
#define sasmodels_j0(x) sasmodels_sas_J0(x)
#define sasmodels_j1(x) sasmodels_sas_J1(x)
#define sasmodels_jn(n, x) sasmodels_sas_JN(n, x)

#define sasmodels_SINCOS(angle, s, c)               \
    do {                                            \
        const sasmodels_double sas_angle = (angle); \
        (s) = sasmodels_sin(sas_angle);             \
        (c) = sasmodels_cos(sas_angle);             \
    } while (0)

static inline sasmodels_double sasmodels_square(sasmodels_double x) { return square(x); }

static inline sasmodels_double sasmodels_cube(sasmodels_double x) { return cube(x); }

static inline sasmodels_double sasmodels_clip(sasmodels_double x, sasmodels_double low, sasmodels_double high) {
    if (x < low) return low;
    return x > high ? high : x;
}

// Horner's rule, continued from `sum` through `count` more coefficients. Each kind of memory needs its own.
#define SAS_DEFINE_HORNER(name, memory)                                                                 \
    static inline scalar name(scalar sum, scalar x, memory sasmodels_double* coefficients, int count) { \
        for (int k = 0; k < count; ++k) sum = sum * x + coefficients[k];                                \
        return sum;                                                                                     \
    }
SAS_DEFINE_HORNER(horner_from, __constant)
SAS_DEFINE_HORNER(private_horner_from, const)

// Highest power first; p1evl takes the leading coefficient as 1.
#define sasmodels_polevl(x, coefficients, degree) SAS_NUMBER(horner_from(0, x, coefficients, (degree) + 1))
#define sasmodels_p1evl(x, coefficients, degree) SAS_NUMBER(horner_from(1, x, coefficients, degree))
#define sasmodels_private_polevl(x, coefficients, degree) \
    SAS_NUMBER(private_horner_from(0, x, coefficients, (degree) + 1))
#define sasmodels_private_p1evl(x, coefficients, degree) SAS_NUMBER(private_horner_from(1, x, coefficients, degree))

// Vectors of three numbers.

static inline void sasmodels_SET_VEC(sasmodels_double* v, scalar x, scalar y, scalar z) {
    const scalar parts[3] = {x, y, z};
    for (int k = 0; k < 3; ++k) v[k] = parts[k];
}

static inline void sasmodels_SCALE_VEC(sasmodels_double* v, scalar factor) {
    for (int k = 0; k < 3; ++k) v[k] *= factor;
}

static inline void sasmodels_ADD_VEC(sasmodels_double* sum, const sasmodels_double* a, const sasmodels_double* b) {
    for (int k = 0; k < 3; ++k) sum[k] = a[k] + b[k];
}

static inline sasmodels_double sasmodels_SCALAR_VEC(const sasmodels_double* a, const sasmodels_double* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline sasmodels_double sasmodels_MAG_VEC(const sasmodels_double* v) { return sqrt(sasmodels_SCALAR_VEC(v, v)); }

// The part of a that is perpendicular to b.
static inline void sasmodels_ORTH_VEC(sasmodels_double* part, const sasmodels_double* a, const sasmodels_double* b) {
    const sasmodels_double along = sasmodels_SCALAR_VEC(a, b) / sasmodels_SCALAR_VEC(b, b);
    for (int k = 0; k < 3; ++k) part[k] = a[k] - along * b[k];
}

// The older way to orient a particle, within Iqxy.

typedef struct {
    scalar length, a, b, c;
} ViewedDirection;

// The length of q, and its direction in the frame of a particle with these view angles. A zero q lies along c.
static inline ViewedDirection viewed_direction(scalar qx, scalar qy, scalar theta, scalar phi, scalar psi) {
    const scalar degree = PI / 180;
    ViewedDirection view = {hypot(qx, qy), 0, 0, 1};
    if (view.length == 0) return view;
    const scalar azimuth = atan2(qy, qx) - phi * degree;
    const scalar tilted = cos(azimuth) * cos(theta * degree);
    view.a = tilted * cos(psi * degree) + sin(azimuth) * sin(psi * degree);
    view.b = sin(azimuth) * cos(psi * degree) - tilted * sin(psi * degree);
    view.c = cos(azimuth) * sin(theta * degree);
    return view;
}

#define sasmodels_ORIENT_SYMMETRIC(qx, qy, theta, phi, q, across, along)          \
    do {                                                                          \
        const ViewedDirection sas_view = viewed_direction(qx, qy, theta, phi, 0); \
        (q) = sas_view.length;                                                    \
        (across) = hypot(sas_view.a, sas_view.b);                                 \
        (along) = sas_view.c;                                                     \
    } while (0)

// sasmodels reverses the third component here.
#define sasmodels_ORIENT_ASYMMETRIC(qx, qy, theta, phi, psi, q, along_a, along_b, against_c) \
    do {                                                                                     \
        const ViewedDirection sas_view = viewed_direction(qx, qy, theta, phi, psi);          \
        (q) = sas_view.length;                                                               \
        (along_a) = sas_view.a;                                                              \
        (along_b) = sas_view.b;                                                              \
        (against_c) = -sas_view.c;                                                           \
    } while (0)

// Shapes. These use shared/basics.h.

static inline sasmodels_double sasmodels_sphere_volume(scalar radius) { return ball_volume(radius); }

static inline sasmodels_double sasmodels_sphere_form(scalar q, scalar radius, scalar sld, scalar solvent) {
    const scalar amplitude_in_cm = 1e-2 * (sld - solvent) * ball_transform(q, radius);
    return square(amplitude_in_cm);
}

// Without the 1e-2 of an amplitude.
static inline sasmodels_double sasmodels_core_shell_fq(scalar q, scalar radius, scalar thickness, scalar core,
                                                       scalar shell, scalar solvent) {
    return (core - shell) * ball_transform(q, radius) + (shell - solvent) * ball_transform(q, radius + thickness);
}

#define sasmodels_core_shell_kernel(q, radius, thickness, core, shell, solvent) \
    sasmodels_square(1e-2 * sasmodels_core_shell_fq(q, radius, thickness, core, shell, solvent))

// Teixeira's structure factor of a mass fractal, in a form that needs no special case for dimension 0 or 1.
static inline sasmodels_double sasmodels_fractal_sq(scalar q, scalar radius, scalar dimension, scalar cutoff) {
    const scalar x = q * cutoff;
    const scalar angle = atan(x);
    const scalar at_zero = tgamma(dimension + 1) * pow(cutoff / radius, dimension);
    return 1 + at_zero * pow(1 + x * x, (1 - dimension) / 2) * sinc((dimension - 1) * angle) * (x == 0 ? 1 : angle / x);
}

#define sasmodels_Sk_WR(q, contour, kuhn) SAS_NUMBER(worm_form_factor(q, contour, kuhn))
