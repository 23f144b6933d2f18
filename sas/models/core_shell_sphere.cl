scalar form_volume(const Parameters* p) { return ball_volume(p->radius + p->thickness); }

scalar radius_effective(int mode, const Parameters* p) { return mode == 1 ? p->radius + p->thickness : p->radius; }

Terms amplitude(real q, const Parameters* p) {
    return terms(ball_transform(q, p->radius), ball_transform(q, p->radius + p->thickness));
}
