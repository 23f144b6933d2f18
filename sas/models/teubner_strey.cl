// The quartic in the denominator is kept as two factors, which do not cancel at a sharp peak.
real intensity(real q, const Parameters* p) {
    const scalar wave_number = 2 * PI / p->d;
    const real variance = p->volfraction_a * (1 - p->volfraction_a) * square(p->sld_a - p->sld_b);
    return 8e-4 * PI * cube(p->xi) * variance * lorentzian((q - wave_number) * p->xi) *
           lorentzian((q + wave_number) * p->xi);
}
