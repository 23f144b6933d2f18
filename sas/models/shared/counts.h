// Parameters that count things.

#define MOST_REPEATS 100000  // of a unit that is summed one by one

static inline scalar nearest_count(scalar value) { return floor(value + 0.5); }

// For a count that its limits keep small.
static inline int small_count(scalar value) { return (int)(value + 0.5); }
