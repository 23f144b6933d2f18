// Complex arithmetic, lane by lane.

typedef struct {
    real re, im;
} Complex;

static inline Complex complex_number(real re, real im) {
    const Complex z = {re, im};
    return z;
}

static inline real complex_norm(Complex z) { return square(z.re) + square(z.im); }

static inline Complex complex_sum(Complex a, Complex b) { return complex_number(a.re + b.re, a.im + b.im); }

static inline Complex complex_difference(Complex a, Complex b) { return complex_number(a.re - b.re, a.im - b.im); }

static inline Complex complex_scaled(real factor, Complex z) { return complex_number(factor * z.re, factor * z.im); }

static inline Complex complex_product(Complex a, Complex b) {
    return complex_number(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

static inline Complex complex_quotient(Complex a, Complex b) {
    return complex_scaled(1 / complex_norm(b), complex_product(a, complex_number(b.re, -b.im)));
}
