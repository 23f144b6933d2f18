scalar form_volume(const Parameters* p) { return ball_volume(p->radius); }

scalar radius_effective(int mode, const Parameters* p) { return p->radius; }

real amplitude(real q, const Parameters* p) { return 1e-2 * (p->sld - p->sld_solvent) * ball_transform(q, p->radius); }
