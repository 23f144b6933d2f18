scalar form_volume(const Parameters* p) { return tetrahedron_volume(p->radius); }

real intensity(real qa, real qb, real qc, const Parameters* p) {
    const Phasor shape = tetrahedron_mean(regular_tetrahedron(qa, qb, qc, p->radius), 1);
    return squared_modulus(scaled(shape, 1e-2 * (p->sld - p->sld_solvent) * form_volume(p)));
}
