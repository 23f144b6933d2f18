// The square of the mean amplitude, plus each chain's fluctuation about its own mean.
real intensity(real q, const Parameters* p) {
    const real core = p->v_core * (p->sld_core - p->sld_solvent);
    const real chain = p->v_corona * (p->sld_corona - p->sld_solvent);
    const real u = square(q * p->rg);
    const real corona_shape = tethered_chain_amplitude(u) * sinc(q * (p->radius_core + p->d_penetration * p->rg));
    const real mean_amplitude = p->n_aggreg * (core * sphere_shape(q * p->radius_core) + chain * corona_shape);
    const real fluctuation = p->n_aggreg * square(chain) * (debye(u) - square(corona_shape));
    return 1e-13 * p->ndensity * (square(mean_amplitude) + fluctuation);
}
