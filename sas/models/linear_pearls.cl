typedef struct {
    scalar pearls;
} Setup;

int set_up(Setup* setup, const Parameters* p) {
    setup->pearls = nearest_count(p->num_pearls);
    return setup->pearls > MOST_REPEATS ? 1 : 0;
}

real intensity(real q, const Parameters* p, const Setup* setup) {
    if (p->radius == 0) return (real)0;
    const scalar spacing = p->edge_sep + 2 * p->radius;
    const Wave next = wave_at(q, spacing);
    Wave wave = next;
    real pairs = 0;
    for (scalar apart = 1; apart < setup->pearls; ++apart) {
        pairs += (setup->pearls - apart) / (apart * spacing) * wave.sine;
        wave = add_waves(q, wave, next);
    }
    const real pearl = (p->sld - p->sld_solvent) * sphere_shape(q * p->radius);
    return 1e-4 * ball_volume(p->radius) * square(pearl) * (1 + 2 / setup->pearls * pairs);
}
