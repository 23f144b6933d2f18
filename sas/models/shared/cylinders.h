// Circular cylinders and their cross-sections.

static inline scalar cylinder_volume(scalar radius, scalar length) { return PI * square(radius) * length; }

// Fourier transform of a disc, in its own plane.
static inline real disc_transform(real q, scalar radius) { return PI * square(radius) * jinc(q * radius); }

// Radius of the sphere that has the cylinder's second virial coefficient (Isihara).
static inline scalar excluded_volume_radius(scalar radius, scalar length) {
    return 0.5 * cbrt(0.75 * radius * (2 * radius * length + (radius + length) * (PI * radius + length)));
}

// The seven effective radii that plain, coated and hollow cylinders share.
static inline scalar cylinder_radius_effective(int mode, scalar radius, scalar length) {
    const scalar half_length = 0.5 * length;
    switch (mode) {
        case 1:
            return excluded_volume_radius(radius, length);
        case 2:
            return equal_volume_radius(cylinder_volume(radius, length));
        case 3:
            return radius;
        case 4:
            return half_length;
        case 5:
            return fmin(radius, half_length);
        case 6:
            return fmax(radius, half_length);
        default:
            return hypot(radius, half_length);
    }
}
