// Terms of the empirical models.

// scale / q^exponent. A term that is switched off stays 0 at q = 0.
static inline real power_law_term(real q, scalar scale, scalar exponent) {
    if (scale == 0) return (real)0;
    return scale * power(q, (real)-exponent);
}

static inline real lorentzian(real x) { return 1 / (1 + square(x)); }

static inline real stretched_lorentzian(real x, scalar exponent) { return 1 / (1 + power(x, (real)exponent)); }

static inline real guinier_term(real q, scalar rg) { return exponential(-square(q * rg) / 3); }
