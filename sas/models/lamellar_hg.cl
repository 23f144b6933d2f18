scalar form_volume(const Parameters* p) { return 1; }

real intensity(real q, const Parameters* p) {
    const scalar thickness = 2 * (p->length_tail + p->length_head);
    if (thickness <= 0) return (real)0;
    const real profile =
        bilayer_profile(q, p->length_tail, p->sld - p->sld_solvent, p->length_head, p->sld_head - p->sld_solvent);
    return sheet_intensity(q, profile) / thickness;
}
