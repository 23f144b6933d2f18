// The outer geometry of a box given by length_a, b2a_ratio and c2a_ratio. Needs boxes.h.

static inline scalar length_b(const Parameters* p) { return p->length_a * p->b2a_ratio; }

static inline scalar length_c(const Parameters* p) { return p->length_a * p->c2a_ratio; }

scalar form_volume(const Parameters* p) { return p->length_a * length_b(p) * length_c(p); }

scalar radius_effective(int mode, const Parameters* p) {
    return box_radius_effective(mode, p->length_a, length_b(p), length_c(p));
}
