scalar form_volume(const Parameters* p) { return ball_volume(p->radius + p->thickness); }

scalar shell_volume(const Parameters* p) {
    return 4 * PI * p->thickness * (p->radius * (p->radius + p->thickness) + square(p->thickness) / 3);
}

scalar radius_effective(int mode, const Parameters* p) { return p->radius + p->thickness; }

real amplitude(real q, const Parameters* p) {
    const scalar middle = p->radius + 0.5 * p->thickness;
    const ShellWeights weights = shell_weights(q, p->thickness);
    const real shell = weights.by_sine * square(middle) * sinc(q * middle) + weights.by_cosine * cosine(q * middle);
    return 1e-2 * sqrt(p->volfraction) * (p->sld - p->sld_solvent) * shell;
}
