scalar form_volume(const Parameters* p) { return 1; }

scalar radius_effective(int mode, const Parameters* p) {
    return p->rg * (mode <= 3 ? (scalar)mode : sqrt((scalar)5 / 3));
}

real intensity(real q, const Parameters* p) { return p->i_zero * debye(square(q * p->rg)); }
