// The walls are summed, as a tube and two lids, because the box less its cavity cancels when they are thin.

static inline scalar inside(scalar length, const Parameters* p) { return length - 2 * p->thickness; }

scalar shell_volume(const Parameters* p) {
    const scalar inner_a = inside(p->length_a, p);
    return 2 * p->thickness * ((length_b(p) + inner_a) * length_c(p) + inner_a * inside(length_b(p), p));
}

Terms cross_section(real qa, real qb, const Parameters* p) {
    const real cavity_a = segment_transform(qa, inside(p->length_a, p));
    const real cavity_b = segment_transform(qb, inside(length_b(p), p));
    const real walls_a = flanks_transform(qa, inside(p->length_a, p), p->thickness);
    const real walls_b = flanks_transform(qb, inside(length_b(p), p), p->thickness);
    return terms(walls_a * (cavity_b + walls_b) + cavity_a * walls_b, cavity_a * cavity_b);
}

Terms axis(real qc, const Parameters* p) {
    const real contrast = 1e-2 * (p->sld - p->sld_solvent);
    return terms(contrast * segment_transform(qc, length_c(p)),
                 contrast * flanks_transform(qc, inside(length_c(p), p), p->thickness));
}
