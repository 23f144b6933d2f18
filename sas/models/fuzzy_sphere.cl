scalar form_volume(const Parameters* p) { return ball_volume(p->radius); }

scalar radius_effective(int mode, const Parameters* p) { return mode == 1 ? p->radius : p->radius + p->fuzziness; }

real sharp_ball(real q, const Parameters* p) { return ball_transform(q, p->radius); }

real blur(real q, const Parameters* p) { return exponential(-0.5 * square(q * p->fuzziness)); }
