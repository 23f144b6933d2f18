real intensity(real q, const Parameters* p) {
    if (p->gamma == 0) return (real)1;
    const real x = q / p->q_0;
    return (1 + 0.5 * p->gamma) * square(x) / (0.5 * p->gamma + power(x, (real)(2 + p->gamma)));
}
