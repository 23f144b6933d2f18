// The mean of exp(i q.r) over a segment, a triangle or a tetrahedron, from the sorted phases q.r at its vertices. Each
// is a divided difference of the one before. Needs phasors.h and polyhedra.h, and double precision.

// Where phases are closer than this a series takes over. Both forms are then good to about 1e-10.
#define CLOSE_PHASES 3e-3

typedef struct {
    real at[4];
} Vertices;

static inline Phasor segment_mean(real low, real high) {
    return scaled(unit_phasor(0.5 * (low + high)), sinc(0.5 * (high - low)));
}

// The series about the centroid, to third order.
static inline Phasor clustered_mean(const real* phases, int count) {
    real centre = 0, squares = 0, cubes = 0;
    for (int i = 0; i < count; ++i) centre += phases[i] / (scalar)count;
    for (int i = 0; i < count; ++i) {
        squares += square(phases[i] - centre);
        cubes += cube(phases[i] - centre);
    }
    const scalar pairs = (scalar)(count * (count + 1));
    return times(unit_phasor(centre), phasor(1 - squares / (2 * pairs), -cubes / (3 * pairs * (scalar)(count + 2))));
}

// The mean over a simplex of `count` vertices, from those over its faces that lack the last vertex and the first.
static inline Phasor simplex_mean(const real* phases, int count, Phasor lower, Phasor upper) {
    const real span = phases[count - 1] - phases[0];
    const Phasor mean = scaled(phasor(upper.im - lower.im, lower.re - upper.re), (scalar)(count - 1) / span);
    if (!any_lane(span < CLOSE_PHASES)) return mean;
    const Phasor series = clustered_mean(phases, count);
    return phasor(span < CLOSE_PHASES ? series.re : mean.re, span < CLOSE_PHASES ? series.im : mean.im);
}

// For the tetrahedron shrunk about the origin to `size` times its own.
static inline Phasor tetrahedron_mean(Vertices vertices, scalar size) {
    real at[4];
    for (int i = 0; i < 4; ++i) at[i] = size * vertices.at[i];
    const Phasor shared_edge = segment_mean(at[1], at[2]);
    return simplex_mean(at, 4, simplex_mean(at, 3, segment_mean(at[0], at[1]), shared_edge),
                        simplex_mean(at + 1, 3, shared_edge, segment_mean(at[2], at[3])));
}

// A regular tetrahedron on alternate corners of a cube about the origin, where |F|^2 has all of the cube's symmetry.
static inline Vertices regular_tetrahedron(real qa, real qb, real qc, scalar circumradius) {
    const scalar half_side = fabs(circumradius) / sqrt(3.0);
    Vertices vertices;
    real* at = vertices.at;
    at[0] = half_side * (qc + (qa + qb));
    at[1] = half_side * (qc - (qa + qb));
    at[2] = half_side * ((qa - qb) - qc);
    at[3] = half_side * ((qb - qa) - qc);
    sort_pair(&at[0], &at[1]);
    sort_pair(&at[2], &at[3]);
    sort_pair(&at[0], &at[2]);
    sort_pair(&at[1], &at[3]);
    sort_pair(&at[1], &at[2]);
    return vertices;
}

static inline scalar tetrahedron_volume(scalar circumradius) { return 8 / (9 * sqrt(3.0)) * cube(circumradius); }
