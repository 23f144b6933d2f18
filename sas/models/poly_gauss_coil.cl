// With y = ln(1 + U z) / U, the bracket of the formula is (e^-y - 1 + y) + (e^(U y) - 1 - U y) / U. Both parts are
// positive, so nothing cancels as q or U goes to 0.
real intensity(real q, const Parameters* p) {
    const scalar spread = p->polydispersity - 1;
    const real z = square(q * p->rg) / (1 + 2 * spread);
    const real spread_y = logarithm(1 + spread * z);
    const real y_over_z = 1 / exprel(spread_y);
    return p->i_zero / p->polydispersity * square(y_over_z) * (debye(z * y_over_z) + spread * exprel2(spread_y));
}
