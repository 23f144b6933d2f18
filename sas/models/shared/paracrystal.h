// The lattice factor of a cubic paracrystal (Matsuoka et al.). Needs complex_numbers.h.
//
// With x1, x2, x3 the phases of q across the three primitive vectors, it is P(x1) P(x2) P(x3), where
//     P(x) = sinh w / (cosh w - cos x),    w = disorder (x1^2 + x2^2 + x3^2)
// is a comb of Lorentzians of half-width w. The primitive vectors have the length dnn and lie evenly on a cone about
// the cube's diagonal.

typedef struct {
    scalar cone_cosine;  // of the angle between a primitive vector and the diagonal
    scalar disorder;
} Lattice;

// From this width on P is 1 to the last bit.
#define FLAT_WIDTH 40.0

// P(x) = height / (gap + depth sin^2(x / 2)), which neither overflows nor cancels.
typedef struct {
    real width, height, gap, depth;
} Comb;

static inline Comb comb_of(real width) {
    const real w = width < FLAT_WIDTH ? width : (real)FLAT_WIDTH;
    const real loss = w * exprel(-w);
    const Comb comb = {w, loss * (2 - loss), square(loss), 4 * exponential(-w)};
    return comb;
}

static inline real comb_product(const Comb* comb, real x1, real x2, real x3) {
    return cube(comb->height) /
           ((comb->gap + comb->depth * square(sine(0.5 * x1))) * (comb->gap + comb->depth * square(sine(0.5 * x2))) *
            (comb->gap + comb->depth * square(sine(0.5 * x3))));
}

static inline real lattice_factor(Lattice lattice, real x1, real x2, real x3) {
    const Comb comb = comb_of(lattice.disorder * (square(x1) + square(x2) + square(x3)));
    return comb_product(&comb, x1, x2, x3);
}
