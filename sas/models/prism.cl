scalar form_volume(const Parameters* p) { return cylinder_volume(p->radius_average, p->length); }

// |F|^2 of the polygon, from i F as a sum over its edges. The sines do not cancel at small q. The cosines do, but are
// by then too small to count; for an even polygon they vanish, and half of the edges give the sines.
real cross_section(real qa, real qb, const Parameters* p) {
    const int sides = (int)p->n_sides;
    const scalar slope = tan(PI / (scalar)sides);
    const scalar apothem = p->radius_average * sqrt(PI / ((scalar)sides * slope));
    const Phasor next_edge = scaled(phasor(1 - square(slope), 2 * slope), 1 / (1 + square(slope)));
    const bool even = sides % 2 == 0;
    const int edges = even ? sides / 2 : sides;

    // q times the apothem, across an edge and along it. |F| is even in qa, and the floor keeps q off 0.
    Phasor phase = phasor(fmax(fabs(apothem * qa), 1e-10), apothem * qb);
    const real normal = 2 / ((scalar)edges * squared_modulus(phase));
    Phasor sum = phasor(0, 0);
    for (int edge = 0; edge < edges; ++edge) {
        sum = plus(sum, scaled(unit_phasor(phase.re), phase.re * sinc(slope * phase.im)));
        phase = times(phase, next_edge);
    }
    if (even) sum.re = 0;
    return squared_modulus(scaled(sum, PI * square(p->radius_average) * normal));
}

real axis(real qc, const Parameters* p) {
    const real rod = 1e-2 * (p->sld - p->sld_solvent) * segment_transform(qc, p->length);
    return square(rod);
}
