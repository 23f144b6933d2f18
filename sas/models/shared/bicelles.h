// What the bicelles share: a core of `length` between two faces, inside a rim. Needs basics.h.

static inline scalar outer_length(const Parameters* p) { return p->length + 2 * p->thick_face; }

// Profiles along the axis: through the core and its faces, and through a rim of the given length.
static inline Terms bicelle_profiles(real qc, scalar rim_length, const Parameters* p) {
    const real core = (p->sld_core - p->sld_face) * segment_transform(qc, p->length);
    const real faces = (p->sld_face - p->sld_solvent) * segment_transform(qc, outer_length(p));
    return terms(1e-2 * (core + faces), 1e-2 * (p->sld_rim - p->sld_solvent) * segment_transform(qc, rim_length));
}
