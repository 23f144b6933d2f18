// The intensity is a quadratic form in three amplitudes: the nuclear one N, the saturation magnetisation M and the
// anisotropy field H. Its terms are N^2, N M, M^2 and H^2; those linear in H vanish, as its direction is random.
// Vectors are in the frame of the applied field, which lies along z.

// A detector direction is cos(t) steepest + sin(t) level, where `level` is at right angles to the field.
typedef struct {
    scalar steepest[3], level[3];
    scalar cos_offset, sin_offset;  // of the angle from the qx axis to `steepest`
    scalar down_down, up_up, down_up, up_down;
} Setup;

// The model keeps the internal field above this, in tesla.
#define WEAKEST_FIELD 1e-6

static inline scalar field_energy(const Parameters* p) { return p->Ms * fmax(p->Hi, WEAKEST_FIELD); }

// 2 mu0 A and 2 mu0 D, in tesla^2 Angstrom^2 and tesla^2 Angstrom.
static inline scalar exchange_energy(const Parameters* p) { return 80 * PI * p->A; }
static inline scalar twisting_energy(const Parameters* p) { return 8 * PI * p->D; }

int set_up(Setup* setup, const Parameters* p) {
    if (p->D > 0 && square(twisting_energy(p)) >= 4 * field_energy(p) * exchange_energy(p)) return 1;

    const scalar sin_alpha = sin(PI / 180 * p->alpha), cos_alpha = cos(PI / 180 * p->alpha);
    const scalar sin_beta = sin(PI / 180 * p->beta), cos_beta = cos(PI / 180 * p->beta);
    const scalar x_axis[3] = {cos_alpha, sin_alpha * sin_beta, -sin_alpha * cos_beta};
    const scalar y_axis[3] = {0, cos_beta, sin_beta};
    const scalar tilt = sqrt(square(x_axis[2]) + square(y_axis[2]));
    setup->cos_offset = tilt > 0 ? x_axis[2] / tilt : 1;
    setup->sin_offset = tilt > 0 ? y_axis[2] / tilt : 0;
    for (int i = 0; i < 3; ++i) {
        setup->steepest[i] = setup->cos_offset * x_axis[i] + setup->sin_offset * y_axis[i];
        setup->level[i] = setup->cos_offset * y_axis[i] - setup->sin_offset * x_axis[i];
    }

    const scalar analyser = fmax(p->up_f, 1 - p->up_f);
    setup->down_down = (1 - p->up_i) * (1 - p->up_f) / analyser;
    setup->up_up = p->up_i * p->up_f / analyser;
    setup->down_up = (1 - p->up_i) * p->up_f / analyser;
    setup->up_down = p->up_i * (1 - p->up_f) / analyser;
    return 0;
}

scalar form_volume(const Parameters* p) { return ball_volume(p->radius + p->thickness); }

Terms amplitudes(real q, const Parameters* p, const Setup* setup) {
    const real core = 1e-2 * ball_transform(q, p->radius);
    const real whole = 1e-2 * ball_transform(q, p->radius + p->thickness);
    const real nuclear = (p->nuc_sld_core - p->nuc_sld_shell) * core + (p->nuc_sld_shell - p->nuc_sld_solvent) * whole;
    const real magnetic = (p->mag_sld_core - p->mag_sld_shell) * core + (p->mag_sld_shell - p->mag_sld_solvent) * whole;
    return terms(square(nuclear), nuclear * magnetic, square(magnetic), square(p->hk_sld_core * core));
}

// How far the magnetisation yields at one |q|: Ms / H_eff, and that times q and the Dzyaloshinskii-Moriya length.
typedef struct {
    real yielding, twist;
} Compliance;

static inline Compliance compliance_at(real q, const Parameters* p) {
    const real stiffness = field_energy(p) + exchange_energy(p) * square(q) + SCALAR_TINY;
    const Compliance compliance = {square(p->Ms) / stiffness, twisting_energy(p) * q / stiffness};
    return compliance;
}

// The denominator of the transverse magnetisation, where the direction of q has the component nz along the field.
static inline real stiffening(Compliance c, real nz) {
    return 1 + c.yielding * (1 - square(nz)) - square(c.twist * nz);
}

// The cross-section of the magnetisation (mx, my, mz) at the direction n, weighted over the four spin channels.
static inline real spin_weighted(const Setup* setup, const real* n, Complex mx, Complex my, real mz) {
    const Complex along = complex_number(n[0] * mx.re + n[1] * my.re + n[2] * mz, n[0] * mx.im + n[1] * my.im);
    const Complex x = complex_difference(mx, complex_scaled(n[0], along));
    const Complex y = complex_difference(my, complex_scaled(n[1], along));
    const Complex z = complex_number(mz - n[2] * along.re, -n[2] * along.im);
    return (setup->down_down + setup->up_up) * complex_norm(z) +
           setup->down_up * (square(y.re + x.im) + square(y.im - x.re)) +
           setup->up_down * (square(y.re - x.im) + square(y.im + x.re));
}

// The coefficients of N M, M^2 and H^2.
typedef struct {
    real interference, saturation, anisotropy;
} Response;

// The response at the azimuth t times the square of the stiffening: a trigonometric polynomial of degree 8 in t.
static inline Response scaled_response(const Parameters* p, const Setup* setup, Compliance c, real cos_t, real sin_t) {
    real n[3];
    for (int i = 0; i < 3; ++i) n[i] = cos_t * setup->steepest[i] + sin_t * setup->level[i];
    const real h = c.yielding, mz = stiffening(c, n[2]);

    const real radial = -p->Ms * (h + square(c.twist)) * n[2], circling = p->Ms * (1 + h) * c.twist;
    const Complex mx = complex_number(radial * n[0], -circling * n[1]);
    const Complex my = complex_number(radial * n[1], circling * n[0]);
    const real perpendicular_z = mz - n[2] * (n[0] * mx.re + n[1] * my.re + n[2] * mz);

    const Complex x_from_x = complex_number(h * (1 + h * square(n[1])), (real)0);
    const Complex y_from_y = complex_number(h * (1 + h * square(n[0])), (real)0);
    const Complex crossed = complex_number(-square(h) * n[0] * n[1], -h * c.twist * n[2]);

    const Response response = {2 * (setup->up_up - setup->down_down) * perpendicular_z * mz,
                               spin_weighted(setup, n, mx, my, mz),
                               0.5 * (spin_weighted(setup, n, x_from_x, crossed, (real)0) +
                                      spin_weighted(setup, n, crossed, y_from_y, (real)0))};
    return response;
}

static inline void accumulate_response(Response* sum, real weight, Response response) {
    sum->interference += weight * response.interference;
    sum->saturation += weight * response.saturation;
    sum->anisotropy += weight * response.anisotropy;
}

#define AZIMUTHS 17  // these fix a trigonometric polynomial of degree 8

// The exact mean over the azimuth, however sharp the peak along the field is at low field. The stiffening is
// a cos^2 t + b sin^2 t, and the Fourier series of its inverse square gives the weights of the samples.
static inline Response mean_response(const Parameters* p, const Setup* setup, Compliance c) {
    const real a = stiffening(c, (real)setup->steepest[2]), b = stiffening(c, (real)0);
    const real geometric = sqrt(a * b);
    const real ratio = (b - a) / (a + b + 2 * geometric);
    real harmonics[5], falloff = 1 / (AZIMUTHS * cube(geometric));
    for (int m = 0; m < 5; ++m, falloff *= ratio) harmonics[m] = falloff * (0.5 * (a + b) + (scalar)m * geometric);

    const scalar cos_step = cos(2 * PI / AZIMUTHS), sin_step = sin(2 * PI / AZIMUTHS);
    scalar cos_t = 1, sin_t = 0;
    Response sum = {(real)0, (real)0, (real)0};
    for (int sample = 0; sample < AZIMUTHS; ++sample) {
        const scalar cos_2t = 2 * square(cos_t) - 1, cos_4t = 2 * square(cos_2t) - 1;
        const real weight = harmonics[0] + 2 * (cos_2t * (harmonics[1] + (2 * cos_4t - 1) * harmonics[3]) +
                                                cos_4t * harmonics[2] + (2 * square(cos_4t) - 1) * harmonics[4]);
        accumulate_response(&sum, weight, scaled_response(p, setup, c, (real)cos_t, (real)sin_t));
        const scalar next_cos = cos_t * cos_step - sin_t * sin_step;
        sin_t = sin_t * cos_step + cos_t * sin_step;
        cos_t = next_cos;
    }
    return sum;
}

// q = 0 has no direction, and is taken along qx.
static inline Response viewed_response(const Parameters* p, const Setup* setup, Compliance c, real qx, real qy,
                                       real q) {
    const real x = q > 0 ? qx / q : (real)1, y = q > 0 ? qy / q : (real)0;
    const real cos_t = x * setup->cos_offset + y * setup->sin_offset;
    const real sin_t = y * setup->cos_offset - x * setup->sin_offset;
    Response response = {(real)0, (real)0, (real)0};
    accumulate_response(&response, 1 / square(stiffening(c, cos_t * setup->steepest[2])),
                        scaled_response(p, setup, c, cos_t, sin_t));
    return response;
}

Terms responses(real qx, real qy, const Parameters* p, const Setup* setup) {
    const real q = sqrt(square(qx) + square(qy));
    const Compliance c = compliance_at(q, p);
    const Response response = SAS_VIEWED ? viewed_response(p, setup, c, qx, qy, q) : mean_response(p, setup, c);
    return terms((real)(setup->down_down + setup->up_up), response.interference, response.saturation,
                 response.anisotropy);
}
