#define PER_CUBIC_ANGSTROM 6.022136e-4  // in 1 mol/L

// The inverse intensity is a sum of chain entropy, solvent quality and screened charge, none of which divides by a
// parameter.
real intensity(real q, const Parameters* p) {
    const scalar monomers = PER_CUBIC_ANGSTROM * p->polymer_concentration;
    if (monomers == 0) return (real)0;
    const scalar ions = 2 * PER_CUBIC_ANGSTROM * p->salt_concentration + p->ionization_degree * monomers;
    const scalar screening = 4 * PI * p->bjerrum_length * ions;
    const scalar repulsion = 4 * PI * p->bjerrum_length * square(p->ionization_degree) * monomers;
    const real charge = repulsion == 0 ? (real)0 : repulsion / (square(q) + screening);
    return p->contrast_factor * monomers / (square(q * p->monomer_length) / 12 - p->virial_param * monomers + charge);
}
