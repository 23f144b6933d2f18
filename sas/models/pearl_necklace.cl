static inline scalar string_area(const Parameters* p) { return PI / 4 * square(p->thick_string); }

scalar form_volume(const Parameters* p) {
    const scalar pearls = nearest_count(p->num_pearls);
    return pearls * ball_volume(p->radius) + (pearls - 1) * string_area(p) * p->edge_sep;
}

scalar radius_effective(int mode, const Parameters* p) { return equal_volume_radius(form_volume(p)); }

// The sum of (n - k) link^k over 0 <= k < n. Its closed form cancels as `link` nears 1, that is at low q, so it is
// built from runs of terms that double in length, one for each binary digit of n.
static inline real weighted_links(real link, scalar n) {
    real run_power = link, run_plain = 1, run_weighted = 1;
    scalar run = 1, covered = 0;
    real sum = 0;
    for (scalar left = n; left >= 1; left = floor(0.5 * left)) {
        if (left > 2 * floor(0.5 * left)) {
            sum = run_weighted + covered * run_plain + run_power * sum;
            covered += run;
        }
        run_weighted += run * run_plain + run_power * run_weighted;
        run_plain += run_power * run_plain;
        run_power *= run_power;
        run *= 2;
    }
    return sum;
}

// The integral of sinc(q r) from 0 to `distance`.
static inline real ray_transform(real q, scalar distance) {
    return q == 0 ? (real)distance : sine_integral(q * distance) / q;
}

real intensity(real q, const Parameters* p) {
    const scalar pearls = nearest_count(p->num_pearls), strings = pearls - 1;
    const real link = sinc(q * (p->edge_sep + 2 * p->radius));
    const real between_strings = weighted_links(link, strings - 1);
    const real pearl_to_string = strings + link * between_strings;
    const real between_pearls = link * pearl_to_string;

    const real pearl = (p->sld - p->sld_solvent) * ball_transform(q, p->radius);
    const real line_density = (p->sld_string - p->sld_solvent) * string_area(p);
    const real spoke = line_density * (ray_transform(q, p->radius + p->edge_sep) - ray_transform(q, p->radius));
    const real rod = square(line_density) *
                     (2 * p->edge_sep * ray_transform(q, p->edge_sep) - square(segment_transform(q, p->edge_sep)));

    return 1e-4 * (square(pearl) * (pearls + 2 * between_pearls) + 4 * pearl * spoke * pearl_to_string + strings * rod +
                   2 * square(spoke) * between_strings);
}
