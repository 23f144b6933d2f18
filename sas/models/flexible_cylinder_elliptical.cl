#define MOST_DIRECTIONS 1e7

scalar form_volume(const Parameters* p) { return 1; }

real chain(real q, const Parameters* p) { return p->length * worm_form_factor(q, p->length, p->kuhn_length); }

// The mean of the ellipse's squared transform over its plane. That is periodic in the direction, so evenly spaced
// directions converge as soon as they outnumber its harmonics.
static inline real ellipse_form_factor(real q, scalar first_axis, scalar second_axis) {
    const scalar phase = largest_lane(q) * fabs(first_axis - second_axis);
    const scalar directions = floor(0.5 * phase + 2 * sqrt(phase) + 5);
    if (directions > MOST_DIRECTIONS) return (real)NAN;
    const scalar turn_cosine = cospi(0.5 / directions), turn_sine = sinpi(0.5 / directions);
    scalar along = sqrt(0.5 + 0.5 * turn_cosine), across = 0.5 * turn_sine / along;
    real sum = 0;
    for (int direction = 0; direction < (int)directions; ++direction) {
        const real disc = jinc(q * sqrt(square(first_axis * along) + square(second_axis * across)));
        sum += square(disc);
        const scalar turned = along * turn_cosine - across * turn_sine;
        across = across * turn_cosine + along * turn_sine;
        along = turned;
    }
    return sum / directions;
}

real cross_section(real q, const Parameters* p) {
    const scalar second_axis = p->axis_ratio * p->radius;
    return 1e-4 * PI * square(second_axis) * square(p->sld - p->sld_solvent) *
           ellipse_form_factor(q, p->radius, second_axis);
}
