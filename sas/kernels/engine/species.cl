// Joins P and S where each point of the dispersity grid is a species of particle with a radius of its own.
//
// The step leaves the plain sums of F² and F in the place of P, and the effective S in the place of S, so that what
// follows need not know of species. docs/physics.md has the definitions.

// The species of one set, at one vector of its points. Their F² and F have been multiplied by their weights.
typedef struct {
    uint count;
    SasInput list, squares, amplitudes;
    size_t stride;
} SasSpeciesAt;

SAS_INLINE scalar sas_species_field(SasSpeciesAt all, uint species, int field) {
    return all.list[species * SAS_SPECIES_LENGTH + field];
}

SAS_INLINE real sas_sum_species(SasSpeciesAt all, SasInput values) {
    real sum = 0;
    for (uint species = 0; species < all.count; ++species) sum += sas_load(values + species * all.stride);
    return sum;
}

SAS_INLINE real sas_local_monodisperse(SasSpeciesAt all, SasInput structures, size_t stride) {
    real sum = 0;
    for (uint species = 0; species < all.count; ++species) {
        const real intensity = sas_load(all.squares + species * all.stride);
        // A particle of no size scatters nothing, and may have no S.
        sum += intensity != 0 ? intensity * sas_load(structures + species * stride) : (real)0;
    }
    return sum;
}

typedef struct {
    real re, im;
} SasComplex;

SAS_INLINE SasComplex sas_complex(real re, real im) {
    const SasComplex z = {re, im};
    return z;
}

// a + b c
SAS_INLINE SasComplex sas_add_product(SasComplex a, SasComplex b, SasComplex c) {
    return sas_complex(a.re + b.re * c.re - b.im * c.im, a.im + b.re * c.im + b.im * c.re);
}

SAS_INLINE SasComplex sas_quotient(SasComplex a, SasComplex b) {
    const real inverse = 1 / (square(b.re) + square(b.im));
    return sas_add_product(sas_complex(0, 0), a, sas_complex(b.re * inverse, -b.im * inverse));
}

// Not an array: with those, Rusticl gave wrong sums.
typedef struct {
    SasComplex first, second;
} SasPair;

// a + b c, for each member of the pairs.
SAS_INLINE SasPair sas_add_pair(SasPair a, SasComplex b, SasPair c) {
    const SasPair sum = {sas_add_product(a.first, b, c.first), sas_add_product(a.second, b, c.second)};
    return sum;
}

// Of the matrix that has these columns.
SAS_INLINE SasComplex sas_determinant(SasPair left, SasPair right) {
    const SasComplex diagonal = sas_add_product(sas_complex(0, 0), left.first, right.second);
    return sas_add_product(diagonal, sas_complex(-right.first.re, -right.first.im), left.second);
}

// Baxter's factor for hard spheres is 1 - h g', where each species has a pair g and a pair h. This gives h.
SAS_INLINE SasPair sas_baxter_pair(real q, scalar radius, scalar void_fraction) {
    const real x = q * radius;
    const real shape = sphere_shape(x);
    const scalar area = (scalar)(4 * PI) * square(radius);
    const SasPair h = {sas_complex(area * radius / 3 * shape, 0),
                       sas_complex(area / void_fraction * sinc(x), -area / (3 * void_fraction) * x * shape)};
    return h;
}

// Baxter, J. Chem. Phys. 52 (1970) 4559. Vrij, J. Chem. Phys. 71 (1979) 3267, expands the result into sums over the
// species. We keep it as a sum of squares, which cannot cancel. Since that factor has rank two, inverting it takes one
// 2 x 2 system, whatever the number of species.
SAS_INLINE real sas_hard_sphere_mixture(SasSpeciesAt all, real q, scalar fraction) {
    scalar volume = 0;
    scalar area = 0;
    for (uint species = 0; species < all.count; ++species) {
        const scalar radius = sas_species_field(all, species, SAS_SPECIES_RADIUS);
        const scalar own = sas_species_field(all, species, SAS_SPECIES_WEIGHT) * (scalar)(4 * PI) * square(radius);
        area += own;
        volume += own * radius / 3;
    }
    const scalar density = volume > 0 ? fraction / volume : 0;
    const scalar void_fraction = 1 - fraction;

    // The two columns of the matrix, and the right-hand side.
    const SasComplex zero = sas_complex(0, 0);
    const SasComplex one = sas_complex(1, 0);
    SasPair left = {one, zero};
    SasPair right = {zero, one};
    SasPair known = {zero, zero};
    for (uint species = 0; species < all.count; ++species) {
        const scalar radius = sas_species_field(all, species, SAS_SPECIES_RADIUS);
        const scalar weight = sas_species_field(all, species, SAS_SPECIES_WEIGHT);
        const SasPair h = sas_baxter_pair(q, radius, void_fraction);
        real sin_qr, cos_qr;
        sine_cosine(q * radius, &sin_qr, &cos_qr);
        const scalar first = density * (1 + density * area * radius / void_fraction) / void_fraction;
        const scalar second = density * radius;
        const SasPair g = {sas_complex(first * cos_qr, first * sin_qr), sas_complex(second * cos_qr, second * sin_qr)};
        left = sas_add_pair(left, sas_complex(weight * h.first.re, weight * h.first.im), g);
        right = sas_add_pair(right, sas_complex(weight * h.second.re, weight * h.second.im), g);
        known = sas_add_pair(known, sas_complex(sas_load(all.amplitudes + species * all.stride), 0), g);
    }
    const SasComplex determinant = sas_determinant(left, right);
    const SasPair solution = {sas_quotient(sas_determinant(known, right), determinant),
                              sas_quotient(sas_determinant(left, known), determinant)};

    real sum = 0;
    for (uint species = 0; species < all.count; ++species) {
        const scalar weight = sas_species_field(all, species, SAS_SPECIES_WEIGHT);
        if (weight < SCALAR_TINY) continue;
        const SasPair h = sas_baxter_pair(q, sas_species_field(all, species, SAS_SPECIES_RADIUS), void_fraction);
        const real amplitude = sas_load(all.amplitudes + species * all.stride) * (1 / weight);
        const SasComplex rest = sas_add_product(sas_add_product(sas_complex(-amplitude, 0), h.first, solution.first),
                                                h.second, solution.second);
        // What a model's F² has beyond the square of its mean F does not interfere.
        sum += weight * (square(rest.re) + square(rest.im)) +
               (sas_load(all.squares + species * all.stride) - weight * square(amplitude));
    }
    return sum;
}

// `component` is that of P.
kernel void sas_join_species(uint component, global const uint* round, global const SAS_STORAGE* numbers,
                             global const uint* indices, global const SAS_STORAGE* all_points,
                             global SAS_STORAGE* sums) {
    const uint other = sas_component(round, component)->structure - 1;
    const uint items = sas_round(round)->blocks * (SAS_BLOCK / SAS_LANES);
    for (uint item = sas_first_item(items); item < sas_end_item(items); ++item) {
        const SasPlace place = sas_place(round, item * SAS_LANES);
        global const SasSettings* settings = sas_plan(round, component, place.set, numbers, indices).settings;
        if (!settings->species) continue;
        global const SasSet* set = sas_set(round, place.set);
        global const SasWork* particles = sas_work(round, component, place.set);
        global const SasWork* structure = sas_work(round, other, place.set);
        SasInput squares = sums + particles->out + place.index;
        const SasSpeciesAt all = {settings->species, sums + particles->species, squares, squares + set->point_count,
                                  (settings->keeps_amplitude ? 2 : 1) * (size_t)set->point_count};

        const scalar weight = sas_total(sums, structure, SAS_MEAN_WEIGHT);
        real joined;
        if (settings->is_mixture) {
            const scalar shell = sas_total(sums, particles, SAS_MEAN_SHELL_VOLUME);
            const scalar fraction = sas_plan(round, other, place.set, numbers, indices).record[SAS_VOLUME_FRACTION] *
                                    (shell != 0 ? sas_total(sums, particles, SAS_MEAN_FORM_VOLUME) / shell : 1);
            joined = weight * sas_hard_sphere_mixture(all, sas_load(all_points + set->points + place.index), fraction);
        } else {
            joined = sas_local_monodisperse(all, sums + structure->out + place.index, set->point_count);
        }
        const real intensity = sas_sum_species(all, all.squares);
        sas_store(intensity, sums + particles->sums + place.index);
        sas_store(intensity != 0 ? joined / intensity : (real)weight, sums + structure->sums + place.index);
        if (settings->keeps_amplitude) {
            sas_store(sas_sum_species(all, all.amplitudes), sums + particles->sums + set->point_count + place.index);
        }
    }
}
