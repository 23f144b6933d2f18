// Concentric spherical layers.

// A shell between middle - thickness / 2 and middle + thickness / 2 transforms to
// `by_sine` * middle * sin(q middle) / q + `by_cosine` * cos(q middle).
// Unlike the difference of two balls, this does not cancel when the shell is thin.
typedef struct {
    real by_sine, by_cosine;
} ShellWeights;

static inline ShellWeights shell_weights(real q, scalar thickness) {
    ShellWeights weights;
    weights.by_sine = 4 * PI * segment_transform(q, thickness);
    weights.by_cosine = 2 * ball_transform(q, 0.5 * thickness);
    return weights;
}
