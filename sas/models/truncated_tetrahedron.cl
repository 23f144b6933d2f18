scalar form_volume(const Parameters* p) { return tetrahedron_volume(p->radius) * (1 - 4 * cube(p->truncation)); }

real intensity(real qa, real qb, real qc, const Parameters* p) {
    const Vertices vertices = regular_tetrahedron(qa, qb, qc, p->radius);
    Phasor shape = tetrahedron_mean(vertices, 1);
    if (p->truncation > 0) {
        // The tips are four copies of one small tetrahedron.
        Phasor places = phasor(0, 0);
        for (int i = 0; i < 4; ++i) places = plus(places, unit_phasor((1 - p->truncation) * vertices.at[i]));
        const Phasor tip = scaled(tetrahedron_mean(vertices, p->truncation), (real)cube(p->truncation));
        shape = minus(shape, times(tip, places));
    }
    return squared_modulus(scaled(shape, 1e-2 * (p->sld - p->sld_solvent) * tetrahedron_volume(p->radius)));
}
