scalar form_volume(const Parameters* p) { return ball_volume(p->radius + p->thickness); }

scalar radius_effective(int mode, const Parameters* p) { return mode == 1 ? p->radius + p->thickness : p->radius; }

real amplitude(real q, const Parameters* p) {
    return 1e-2 * ((p->sld_core - p->sld_shell) * ball_transform(q, p->radius) +
                   (p->sld_shell - p->sld_solvent) * ball_transform(q, p->radius + p->thickness));
}
