static inline scalar disk_count(const Parameters* p) { return floor(p->n_stacking + 0.5); }

static inline scalar spacing(const Parameters* p) { return p->thick_core + 2 * p->thick_layer; }

scalar form_volume(const Parameters* p) { return cylinder_volume(p->radius, disk_count(p) * spacing(p)); }

// The sum of Re step^|j - k| over all pairs of disks. The stack is built by doubling, one binary digit of the count at
// a time, which takes log(count) steps and, unlike the closed form, does not cancel at a Bragg peak.
static inline real pair_sum(Phasor step, scalar count) {
    scalar place = 1;
    while (2 * place <= count) place *= 2;

    scalar disks = 1;
    Phasor across = step;            // step^disks
    Phasor from_end = phasor(1, 0);  // the sum of step^k, for k < disks
    Phasor upward = from_end;        // the sum of (disks - k) step^k
    for (place /= 2; place >= 1; place /= 2) {
        const Phasor both_halves = phasor(1 + across.re, across.im);
        upward = plus(times(upward, both_halves), scaled(from_end, (real)disks));
        from_end = times(from_end, both_halves);
        across = times(across, across);
        disks *= 2;
        if ((disks + 1) * place <= count) {
            from_end = plus(from_end, across);
            upward = plus(upward, from_end);
            across = times(across, step);
            disks += 1;
        }
    }
    return 2 * upward.re - count;
}

real cross_section(real qab, const Parameters* p) {
    const real disc = disc_transform(qab, p->radius);
    return square(disc);
}

real stack(real qc, const Parameters* p) {
    const real profile = 1e-2 * ((p->sld_core - p->sld_layer) * segment_transform(qc, p->thick_core) +
                                 (p->sld_layer - p->sld_solvent) * segment_transform(qc, spacing(p)));
    if (disk_count(p) < 2) return square(profile);
    const real phase = qc * spacing(p);
    const Phasor step = scaled(unit_phasor(phase), exponential(-0.5 * square(phase * p->sigma_d)));
    return square(profile) * pair_sum(step, disk_count(p));
}
