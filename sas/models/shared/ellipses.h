// Elliptical cross-sections, with semi-axes a and b along qa and qb.

// The phase q.r at the point of the rim that lies farthest along q.
static inline real ellipse_phase(real qa, real qb, scalar a, scalar b) { return sqrt(square(a * qa) + square(b * qb)); }

static inline real ellipse_transform(real qa, real qb, scalar a, scalar b) {
    return PI * a * b * jinc(ellipse_phase(qa, qb, a, b));
}
