enum { ERROR_FUNCTION, LATE_POWER, EARLY_POWER, EARLY_EXPONENTIAL, LATE_EXPONENTIAL, BOUCHER };

// The profiles depend on no size, so they are tabulated once, as far as the table reaches.
#define TABULATED_STEPS 360

typedef struct {
    scalar steps;
    scalar progress[TABULATED_STEPS];
} Setup;

// How much of the change in density is complete at the fraction z of an interface.
static inline scalar progress_at(scalar z, int shape, scalar nu) {
    switch (shape) {
        case ERROR_FUNCTION:
            return 0.5 + 0.5 * erf(sqrt((scalar)2) * nu * (z - 0.5)) / erf(sqrt((scalar)0.5) * nu);
        case LATE_POWER:
            return pow(z, nu);
        case EARLY_POWER:
            return 1 - pow(1 - z, nu);
        case EARLY_EXPONENTIAL:
            return expm1(-nu * z) / expm1(-nu);
        case LATE_EXPONENTIAL:
            return 1 - expm1(-nu * (1 - z)) / expm1(-nu);
        default:
            return 1 - pow(1 - square(z), 0.5 * nu - 2);
    }
}

// At the end of a step, counted from 0.
static inline scalar progress_after(int shell, int index, scalar steps, const Parameters* p) {
    return progress_at((scalar)(index + 1) / steps, (int)p->shape[shell], p->nu[shell]);
}

int set_up(Setup* setup, const Parameters* p) {
    setup->steps = nearest_count(p->n_steps);
    if (setup->steps > MOST_REPEATS) return 1;
    const int shells = small_count(p->n_shells), steps = (int)setup->steps;
    for (int shell = 0; shell < shells; ++shell) {
        if ((int)p->shape[shell] == BOUCHER && p->nu[shell] < 4) return 2;
    }
    for (int entry = 0; entry < shells * steps && entry < TABULATED_STEPS; ++entry) {
        setup->progress[entry] = progress_after(entry / steps, entry % steps, setup->steps, p);
    }
    return 0;
}

static inline scalar outer_radius(const Parameters* p) {
    scalar radius = 0;
    for (int shell = 0; shell < small_count(p->n_shells); ++shell) radius += p->thickness[shell] + p->interface[shell];
    return radius;
}

scalar form_volume(const Parameters* p) { return ball_volume(outer_radius(p)); }

scalar radius_effective(int mode, const Parameters* p) { return outer_radius(p); }

// The transform of a density that falls from 1 to 0 across the interface that starts at `radius`. Each linear step is
// an even spread of balls about its middle, and all steps share that spread.
static inline real interface_transform(real q, scalar radius, int shell, const Parameters* p, const Setup* setup) {
    const int steps = (int)setup->steps;
    const scalar width = p->interface[shell] / setup->steps;
    const Ball stride = ball_of(q, width);
    Ball middle = ball_of(q, radius + 0.5 * width);
    real balls = 0, sines = 0;
    scalar reached = 0;
    for (int index = 0; index < steps; ++index) {
        const int entry = shell * steps + index;
        const scalar progress =
            entry < TABULATED_STEPS ? setup->progress[entry] : progress_after(shell, index, setup->steps, p);
        balls += (progress - reached) * middle.transform;
        sines += (progress - reached) * middle.wave.sine;
        reached = progress;
        middle = add_balls(q, middle, stride);
    }
    const real x = 0.5 * width * q;
    const real graded = balls * sinc(x) + PI / 3 * square(width) * sines * sphere_shape(x);
    // Boucher's profile with nu = 4 is flat, and drops at its very end.
    return reached == 1 ? graded : graded + (1 - reached) * ball_transform(q, radius + p->interface[shell]);
}

real amplitude(real q, const Parameters* p, const Setup* setup) {
    const int shells = small_count(p->n_shells);
    scalar radius = 0;
    real sum = 0;
    for (int shell = 0; shell < shells; ++shell) {
        const real drop = p->sld[shell] - (shell + 1 < shells ? p->sld[shell + 1] : p->sld_solvent);
        radius += p->thickness[shell];
        if (setup->steps == 0) {
            sum += drop * ball_transform(q, radius);
        } else {
            sum += drop * interface_transform(q, radius, shell, p, setup);
            radius += p->interface[shell];
        }
    }
    return 1e-2 * sum;
}
