// Spherical waves at a distance r, in forms that keep their digits as q goes to 0. A row of evenly spaced distances
// takes one addition each, in place of a sine.

typedef struct {
    real cosine;  // cos(q r)
    real sine;    // sin(q r) / q
} Wave;

static inline Wave wave_at(real q, scalar distance) {
    Wave wave;
    wave.cosine = cosine(q * distance);
    wave.sine = distance * sinc(q * distance);
    return wave;
}

// The wave at the sum of two distances.
static inline Wave add_waves(real q, Wave first, Wave second) {
    Wave sum;
    sum.cosine = first.cosine * second.cosine - first.sine * (square(q) * second.sine);
    sum.sine = first.sine * second.cosine + first.cosine * second.sine;
    return sum;
}
