// Complex numbers, for the amplitudes of parts that have no centre of symmetry.

typedef struct {
    real re, im;
} Phasor;

static inline Phasor phasor(real re, real im) {
    Phasor z;
    z.re = re;
    z.im = im;
    return z;
}

static inline Phasor unit_phasor(real angle) {
    real s, c;
    sine_cosine(angle, &s, &c);
    return phasor(c, s);
}

static inline Phasor plus(Phasor a, Phasor b) { return phasor(a.re + b.re, a.im + b.im); }

static inline Phasor minus(Phasor a, Phasor b) { return phasor(a.re - b.re, a.im - b.im); }

static inline Phasor times(Phasor a, Phasor b) { return phasor(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }

static inline Phasor scaled(Phasor z, real factor) { return phasor(z.re * factor, z.im * factor); }

static inline real squared_modulus(Phasor z) { return square(z.re) + square(z.im); }
