scalar form_volume(const Parameters* p) { return 1; }

real intensity(real q, const Parameters* p) {
    return p->thickness * sheet_intensity(q, (p->sld - p->sld_solvent) * sinc(0.5 * p->thickness * q));
}
