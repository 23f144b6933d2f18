scalar form_volume(const Parameters* p) { return 1; }

real chain(real q, const Parameters* p) { return p->length * worm_form_factor(q, p->length, p->kuhn_length); }

real cross_section(real q, const Parameters* p) {
    const real disc = jinc(q * p->radius);
    return 1e-4 * PI * square(p->radius) * square(p->sld - p->sld_solvent) * square(disc);
}
