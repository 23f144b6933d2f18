// Rectangular boxes and their walls. Needs basics.h and cylinders.h.

// Fourier transform of two equal segments that flank a centred gap. Unlike the difference of two centred segments, it
// does not cancel when they are thin.
static inline real flanks_transform(real q, scalar gap, scalar thickness) {
    return 2 * segment_transform(q, thickness) * cosine(0.5 * (gap + thickness) * q);
}

static inline scalar equal_area_radius(scalar area) { return sqrt(fabs(area) / PI); }

// Excluded-volume radius of the cylinder that has the box's volume and lies along its most unlike edge.
static inline scalar box_excluded_volume_radius(scalar a, scalar b, scalar c) {
    const scalar shortest = fmin(fmin(a, b), c);
    const scalar middle = fmax(fmin(a, b), fmin(fmax(a, b), c));
    const scalar longest = fmax(fmax(a, b), c);
    const bool flat = middle - shortest > longest - middle;
    return excluded_volume_radius(equal_area_radius(middle * (flat ? longest : shortest)), flat ? shortest : longest);
}

// The eight effective radii that boxes share. The cylinder of the first lies along c.
static inline scalar box_radius_effective(int mode, scalar a, scalar b, scalar c) {
    switch (mode) {
        case 1:
            return excluded_volume_radius(equal_area_radius(a * b), c);
        case 2:
            return equal_volume_radius(a * b * c);
        case 3:
            return 0.5 * a;
        case 4:
            return 0.5 * b;
        case 5:
            return 0.5 * c;
        case 6:
            return equal_area_radius(a * b);
        case 7:
            return 0.5 * hypot(a, b);
        default:
            return 0.5 * hypot(hypot(a, b), c);
    }
}
