real intensity(real q, const Parameters* p) {
    const scalar arms = nearest_count(p->arms);
    const real u = square(q) * (p->rg_squared * arms / (3 * arms - 2));
    const real arm = tethered_chain_amplitude(u);
    return (debye(u) + (arms - 1) * square(arm)) / arms;
}
