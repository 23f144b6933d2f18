// The walls have no thickness, so their area stands for their volume.
scalar shell_volume(const Parameters* p) {
    return 2 * (p->length_a * length_b(p) + (p->length_a + length_b(p)) * length_c(p));
}

static inline real end_points_transform(real q, scalar length) { return 2 * cosine(0.5 * length * q); }

// The first term is the four sides, and the second the two lids.
Terms cross_section(real qa, real qb, const Parameters* p) {
    const real edge_a = segment_transform(qa, p->length_a);
    const real edge_b = segment_transform(qb, length_b(p));
    return terms(end_points_transform(qa, p->length_a) * edge_b + edge_a * end_points_transform(qb, length_b(p)),
                 edge_a * edge_b);
}

Terms axis(real qc, const Parameters* p) {
    const real contrast = 1e-2 * (p->sld - p->sld_solvent);
    return terms(contrast * segment_transform(qc, length_c(p)), contrast * end_points_transform(qc, length_c(p)));
}
