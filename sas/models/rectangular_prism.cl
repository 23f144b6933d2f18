real along_a(real qa, const Parameters* p) { return segment_transform(qa, p->length_a); }

real along_b(real qb, const Parameters* p) { return segment_transform(qb, length_b(p)); }

real along_c(real qc, const Parameters* p) { return segment_transform(qc, length_c(p)); }
