// The directions of q in the particle's frame, as rings of constant qc with nodes around each.
//
// The three cases below share one interface. sas_make_directions prepares a point; sas_make_ring gives one of its
// `ring_count` rings; sas_next_node steps to each of the ring's `node_count` nodes in turn, and gives its weight.

typedef struct {
    real q, x, y;
    scalar largest;  // q, over the lanes
} SasPoint;

typedef struct {
    SasVector q;  // complete only after sas_next_node
    scalar weight;
    uint node_count;
    real across_a, across_b;  // the part of q in the ab plane at the node to come
    real step_versine, step_sine;
} SasRing;

SAS_INLINE SasInput sas_view_record(SasInput record) { return sas_size_record(record, SAS_SIZE_COUNT); }

#if SAS_AVERAGED

// F² at one |q| is a sum of spherical harmonics whose degree ends a little above q times the particle's extent.
// Gauss-Legendre nodes in qc and even steps in azimuth integrate those exactly.
typedef struct {
    SasPoint point;
    SasInput nodes;  // cosine, sine and weight of each ring
    uint ring_count;
    scalar azimuth_phase, azimuth_margin, mirrors;
} SasDirections;

// Where F² varies less than the whole extent suggests, it does so twice in each turn, and needs a wider margin.
SAS_INLINE scalar sas_highest_degree(SasInput record, int narrow_extent, scalar q, scalar* phase) {
    const scalar whole = q * record[SAS_RECORD_EXTENT];
    const scalar narrow = q * record[narrow_extent];
    const scalar margin = record[SAS_RECORD_MARGIN];
    const scalar degree = whole + margin * cbrt((float)whole) + 3;
    *phase = whole;
    if (narrow >= whole) return degree;
    const scalar narrow_degree = narrow + margin * cbrt((float)(4 * narrow)) + 6;
    if (narrow_degree >= degree) return degree;
    *phase = narrow;
    return narrow_degree;
}

SAS_INLINE SasDirections sas_make_directions(SasPoint point, SasInput record, SasTables tables, SasInput polar_rules) {
    SasDirections directions;
    directions.point = point;
    scalar phase;
    // The rules have every count below 16, and then eight counts in each octave.
    const uint needed = (uint)(sas_highest_degree(record, SAS_RECORD_POLAR_EXTENT, point.largest, &phase) / 4) + 1;
    const uint octave = 28 - clz(needed | 8);
    const uint step = (needed + (1u << octave) - 1) >> octave;
    directions.ring_count = step << octave;
    directions.nodes = polar_rules + 3 * (((step * (step - 1) / 2 + 64) << octave) - 64);
#if SAS_TRIAXIAL
    const scalar degree = sas_highest_degree(record, SAS_RECORD_AZIMUTH_EXTENT, point.largest, &phase);
    directions.azimuth_phase = phase;
    directions.azimuth_margin = degree - phase + record[SAS_RECORD_AZIMUTH_PHASE];
    directions.mirrors = record[SAS_RECORD_MIRRORS];
#endif
    return directions;
}

SAS_INLINE SasRing sas_make_ring(const SasDirections* directions, uint index) {
    SasInput node = directions->nodes + 3 * index;
    SasRing ring;
    ring.q.q = directions->point.q;
    ring.q.c = directions->point.q * (scalar)node[0];
    ring.q.ab = directions->point.q * (scalar)node[1];
    ring.weight = node[2];
    ring.node_count = 1;
#if SAS_TRIAXIAL
    ring.node_count +=
        (uint)((directions->azimuth_phase * node[1] + directions->azimuth_margin) / (2 * directions->mirrors));
    ring.weight /= (scalar)ring.node_count;
    real s, c;
    sine_cosine((real)(PI / (2 * directions->mirrors * (scalar)ring.node_count)), &s, &c);
    ring.across_a = ring.q.ab * c;
    ring.across_b = ring.q.ab * s;
    ring.step_versine = 2 * s * s;
    ring.step_sine = 2 * s * c;
#endif
    return ring;
}

// Turning by increments keeps the rounding error of many small steps from building up.
SAS_INLINE scalar sas_next_node(const SasDirections* directions, SasRing* ring, uint index) {
#if SAS_TRIAXIAL
    ring->q.a = ring->across_a;
    ring->q.b = ring->across_b;
    ring->across_a -= ring->step_versine * ring->q.a + ring->step_sine * ring->q.b;
    ring->across_b -= ring->step_versine * ring->q.b - ring->step_sine * ring->q.a;
#endif
    return 1;
}

#elif SAS_JITTERED

// Each jitter in phi and theta gives a ring, and the jitter in psi goes around it.
typedef struct {
    SasVector q;  // in the frame of the view, before jitter
    SasTables tables;
    uint start[3], count[3];
    uint ring_count;
} SasDirections;

SAS_INLINE SasDirections sas_make_directions(SasPoint point, SasInput record, SasTables tables, SasInput polar_rules) {
    SasInput axes = sas_view_record(record) + SAS_VIEW_AXES;
    SasInput jitter = sas_view_record(record) + SAS_VIEW_JITTER;
    SasDirections directions;
    directions.q.q = point.q;
    directions.q.a = (scalar)axes[0] * point.x + (scalar)axes[1] * point.y;
    directions.q.b = (scalar)axes[2] * point.x + (scalar)axes[3] * point.y;
    directions.q.c = (scalar)axes[4] * point.x + (scalar)axes[5] * point.y;
    directions.tables = tables;
#pragma unroll
    for (int angle = 0; angle < 3; ++angle) {
        directions.start[angle] = (uint)jitter[2 * angle];
        directions.count[angle] = (uint)jitter[2 * angle + 1];
    }
    directions.ring_count = directions.count[0] * directions.count[1];
    return directions;
}

// Undoes one node's rotation from the first axis towards the second, and gives its weight.
SAS_INLINE scalar sas_unturn(const SasDirections* directions, int angle, uint index, real* first, real* second) {
    const uint node = directions->start[angle] + 3 * index;
    const scalar c = sas_table(directions->tables, node);
    const scalar s = sas_table(directions->tables, node + 1);
    const real turned = c * *first + s * *second;
    *second = c * *second - s * *first;
    *first = turned;
    return sas_table(directions->tables, node + 2);
}

SAS_INLINE SasRing sas_make_ring(const SasDirections* directions, uint index) {
    SasRing ring;
    ring.q = directions->q;
    ring.weight = sas_unturn(directions, 1, index / directions->count[0], &ring.q.b, &ring.q.c);
    ring.weight *= sas_unturn(directions, 0, index % directions->count[0], &ring.q.c, &ring.q.a);
    ring.q.ab = sqrt(square(ring.q.a) + square(ring.q.b));
    ring.across_a = ring.q.a;
    ring.across_b = ring.q.b;
    ring.node_count = SAS_TRIAXIAL ? directions->count[2] : 1;
    return ring;
}

SAS_INLINE scalar sas_next_node(const SasDirections* directions, SasRing* ring, uint index) {
#if SAS_TRIAXIAL
    ring->q.a = ring->across_a;
    ring->q.b = ring->across_b;
    return sas_unturn(directions, 2, index, &ring->q.a, &ring->q.b);
#else
    return 1;
#endif
}

#else

// There is one direction.
typedef struct {
    SasPoint point;
    uint ring_count;
} SasDirections;

SAS_INLINE SasDirections sas_make_directions(SasPoint point, SasInput record, SasTables tables, SasInput polar_rules) {
    const SasDirections directions = {point, 1};
    return directions;
}

SAS_INLINE SasRing sas_make_ring(const SasDirections* directions, uint index) {
    SasRing ring;
    ring.q.q = ring.q.c = directions->point.q;
    ring.q.a = ring.q.b = ring.q.ab = 0;
    ring.q.x = directions->point.x;
    ring.q.y = directions->point.y;
    ring.weight = 1;
    ring.node_count = 1;
    return ring;
}

SAS_INLINE scalar sas_next_node(const SasDirections* directions, SasRing* ring, uint index) { return 1; }

#endif
