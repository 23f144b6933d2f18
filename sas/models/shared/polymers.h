// The Gaussian chain, as a function of u = (q Rg)^2.

// Debye's function: the scattering of one chain with itself.
static inline real debye(real u) { return exprel2(-u); }

// The mean phase factor of a chain's monomers, taken from one end.
static inline real tethered_chain_amplitude(real u) { return exprel(-u); }
