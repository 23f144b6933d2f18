// The ball and the line segment, from which most shapes are built.

static inline scalar ball_volume(scalar radius) { return 4 * PI / 3 * cube(radius); }

static inline scalar equal_volume_radius(scalar volume) { return cbrt(0.75 / PI * volume); }

static inline real ball_transform(real q, scalar radius) { return ball_volume(radius) * sphere_shape(q * radius); }

// Fourier transform of a segment centred on the origin.
static inline real segment_transform(real q, scalar length) { return length * sinc(0.5 * length * q); }
