scalar form_volume(const Parameters* p) { return 1; }

real sheet(real q, const Parameters* p, const Setup* setup) {
    const real profile =
        bilayer_profile(q, p->length_tail, p->sld - p->sld_solvent, p->length_head, p->sld_head - p->sld_solvent);
    return sheet_intensity(q, profile);
}
