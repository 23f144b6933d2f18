scalar form_volume(const Parameters* p) { return ball_volume(p->radius); }

scalar radius_effective(int mode, const Parameters* p) { return p->radius; }

real amplitude(real q, const Parameters* p) { return ball_transform(q, p->radius); }
