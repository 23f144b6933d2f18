scalar form_volume(const Parameters* p) { return 1; }

real sheet(real q, const Parameters* p, const Setup* setup) {
    return sheet_intensity(q, (p->sld - p->sld_solvent) * segment_transform(q, p->thickness));
}
