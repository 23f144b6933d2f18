static inline scalar cross_section_area(const Parameters* p) {
    return p->length_a * p->length_b + 2 * (p->thick_rim_a * p->length_b + p->length_a * p->thick_rim_b);
}

scalar form_volume(const Parameters* p) {
    return cross_section_area(p) * p->length_c + 2 * p->length_a * p->length_b * p->thick_rim_c;
}

scalar radius_effective(int mode, const Parameters* p) {
    switch (mode) {
        case 1:  // by convention, each edge counts one of its two slabs
            return box_excluded_volume_radius(p->length_a + p->thick_rim_a, p->length_b + p->thick_rim_b,
                                              p->length_c + p->thick_rim_c);
        case 2:
            return equal_volume_radius(form_volume(p));
        case 6:
            return equal_area_radius(cross_section_area(p));
        default:
            return box_radius_effective(mode, p->length_a + 2 * p->thick_rim_a, p->length_b + 2 * p->thick_rim_b,
                                        p->length_c + 2 * p->thick_rim_c);
    }
}

static inline real contrast(real sld, const Parameters* p) { return 1e-2 * (sld - p->sld_solvent); }

// The terms are the slabs on the a faces, those on the b faces, and the core with those on the c faces.
Terms along_a(real qa, const Parameters* p) {
    const real core = segment_transform(qa, p->length_a);
    return terms(contrast(p->sld_a, p) * flanks_transform(qa, p->length_a, p->thick_rim_a), core, core);
}

Terms along_b(real qb, const Parameters* p) {
    const real core = segment_transform(qb, p->length_b);
    return terms(core, contrast(p->sld_b, p) * flanks_transform(qb, p->length_b, p->thick_rim_b), core);
}

Terms along_c(real qc, const Parameters* p) {
    const real core = segment_transform(qc, p->length_c);
    const real slabs = flanks_transform(qc, p->length_c, p->thick_rim_c);
    return terms(core, core, contrast(p->sld_core, p) * core + contrast(p->sld_c, p) * slabs);
}
