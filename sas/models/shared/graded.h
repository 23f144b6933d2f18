// Spheres whose density changes gradually. Such a change is a spread of sharp steps, so it transforms to a mean of
// balls, with no slope that would grow without bound as the layer thins.

typedef struct {
    scalar radius;
    Wave wave;
    real transform;
} Ball;

static inline Ball ball_of(real q, scalar radius) {
    Ball ball;
    ball.radius = radius;
    ball.wave = wave_at(q, radius);
    ball.transform = ball_transform(q, radius);
    return ball;
}

// Means over a spread of offsets s: of the wave, of the transform of a ball of radius s, and of s sin(q s) / q.
typedef struct {
    Wave wave;
    real transform, moment;
} Offsets;

// The mean transform of the balls that are larger than `ball` by the offsets, from the addition theorem.
static inline real offset_ball_transform(Ball ball, Offsets mean) {
    return ball.transform * mean.wave.cosine + ball.wave.cosine * mean.transform +
           4 * PI * ball.wave.sine * (ball.radius * mean.wave.sine + mean.moment);
}

// The ball whose radius is the sum of two.
static inline Ball add_balls(real q, Ball first, Ball second) {
    Ball sum;
    sum.radius = first.radius + second.radius;
    sum.wave = add_waves(q, first.wave, second.wave);
    sum.transform = first.transform * second.wave.cosine + first.wave.cosine * second.transform +
                    4 * PI * sum.radius * second.wave.sine * first.wave.sine;
    return sum;
}
