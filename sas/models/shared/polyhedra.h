// Transforms of polyhedra are divided differences over the phases at their vertices. Sorted phases put the widest gap
// in each denominator, so that a series is needed only when all of them are close.

static inline void sort_pair(real* low, real* high) {
    const real first = *low, second = *high;
    *low = first < second ? first : second;
    *high = first < second ? second : first;
}
