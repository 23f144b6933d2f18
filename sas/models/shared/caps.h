// Spherical caps, and rods that end in them. Needs basics.h, cylinders.h and phasors.h.

// The smaller part of a sphere that a plane cuts in a circle.
typedef struct {
    scalar sphere_radius;
    scalar depth;   // of the sphere's centre below the plane
    scalar height;  // of the pole above it
} Cap;

static inline Cap spherical_cap(scalar sphere_radius, scalar circle_radius) {
    Cap cap;
    cap.sphere_radius = sphere_radius;
    cap.depth = sqrt(fabs((sphere_radius - circle_radius) * (sphere_radius + circle_radius)));
    // This is sphere_radius - depth, which would cancel for a flat cap.
    cap.height = sphere_radius > 0 ? square(circle_radius) / (sphere_radius + cap.depth) : 0;
    return cap;
}

static inline scalar cap_volume(Cap cap) { return PI * square(cap.height) * (cap.sphere_radius - cap.height / 3); }

// Fourier transform of a cap that stands on the origin, as a pile of discs. A disc's transform depends on the square of
// its radius, so the integrand is smooth at the pole, and it turns no faster than q times the chord from pole to rim.
static inline Phasor cap_transform(real qab, real qc, Cap cap) {
    const scalar phase = sqrt(largest_lane(square(qab) + square(qc)) * 2 * cap.sphere_radius * cap.height);
    Phasor sum = phasor(0, 0);
    for (Quadrature node = quadrature(0, cap.height, phase); next_node(&node);) {
        const scalar radius = sqrt(node.x * (2 * cap.sphere_radius - node.x));
        sum = plus(sum, scaled(unit_phasor(qc * (cap.height - node.x)), node.weight * disc_transform(qab, radius)));
    }
    return sum;
}

// A rod with mirror-image ends has three terms: the rod, and the real and imaginary parts of one end's transform about
// the face that it stands on. These are their factors along the axis.
static inline Terms rod_and_end_positions(real qc, scalar length, real contrast) {
    const Phasor face = unit_phasor(0.5 * length * qc);
    return terms(contrast * segment_transform(qc, length), 2 * contrast * face.re, -2 * contrast * face.im);
}
