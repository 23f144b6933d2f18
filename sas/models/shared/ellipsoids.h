// Ellipsoids, which scatter like the ball of their own half-width along q.

static inline scalar ellipsoid_volume(scalar a, scalar b, scalar c) { return 4 * PI / 3 * a * b * c; }

static inline real spheroid_transform(real qab, real qc, scalar equatorial, scalar polar) {
    const real phase = sqrt(square(qab * equatorial) + square(qc * polar));
    return ellipsoid_volume(equatorial, equatorial, polar) * sphere_shape(phase);
}

// Radius of the sphere that has the spheroid's second virial coefficient (Isihara).
static inline scalar spheroid_virial_radius(scalar equatorial, scalar polar) {
    if (equatorial * polar <= 0) return 0;
    const scalar ratio = fmin(equatorial, polar) / fmax(equatorial, polar);
    const scalar eccentricity = sqrt((1 - ratio) * (1 + ratio));
    if (eccentricity == 0) return polar;
    const scalar area = 1 + asin(eccentricity) / (eccentricity * ratio);
    const scalar width = 1 + square(ratio) * log1p((1 + eccentricity - ratio) / ratio) / eccentricity;
    return cbrt((0.25 + 0.1875 * area * width) * polar * square(equatorial));
}

// The four effective radii that all ellipsoids share. For the first, the two nearest semi-axes count as equal.
static inline scalar ellipsoid_radius_effective(int mode, scalar a, scalar b, scalar c) {
    const scalar least = fmin(a, fmin(b, c));
    const scalar most = fmax(a, fmax(b, c));
    const scalar middle = fmax(fmin(a, b), fmin(fmax(a, b), c));
    const bool oblate = middle - least > most - middle;
    switch (mode) {
        case 1:
            return spheroid_virial_radius(sqrt(middle * (oblate ? most : least)), oblate ? least : most);
        case 2:
            return cbrt(a * b * c);
        case 3:
            return least;
        default:
            return most;
    }
}
