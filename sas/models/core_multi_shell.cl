static inline scalar outer_radius(const Parameters* p) {
    scalar radius = p->radius;
    for (int shell = 0; shell < small_count(p->n); ++shell) radius += p->thickness[shell];
    return radius;
}

scalar form_volume(const Parameters* p) { return ball_volume(outer_radius(p)); }

scalar radius_effective(int mode, const Parameters* p) { return mode == 1 ? outer_radius(p) : p->radius; }

// Each boundary adds a ball whose contrast is the step in density there. The transform of a ball of radius r + t is a
// sum of four products of a function of r and a function of t, so the core's radius is a factor of its own.

Terms core(real q, const Parameters* p) {
    const Wave wave = wave_at(q, p->radius);
    return terms(ball_transform(q, p->radius), wave.cosine, wave.sine, p->radius * wave.sine);
}

Terms shells(real q, const Parameters* p) {
    const int count = small_count(p->n);
    real inside = count > 0 ? p->sld[0] : p->sld_solvent;
    Terms sum = terms(1e-2 * (p->sld_core - inside), (real)0, (real)0, (real)0);
    scalar depth = 0;
    for (int shell = 0; shell < count; ++shell) {
        const real outside = shell + 1 < count ? p->sld[shell + 1] : p->sld_solvent;
        const real step = 1e-2 * (inside - outside);
        inside = outside;
        depth += p->thickness[shell];
        const Wave wave = wave_at(q, depth);
        sum.term[0] += step * wave.cosine;
        sum.term[1] += step * ball_transform(q, depth);
        sum.term[2] += step * (scalar)(4 * PI * depth) * wave.sine;
        sum.term[3] += step * (scalar)(4 * PI) * wave.sine;
    }
    return sum;
}
