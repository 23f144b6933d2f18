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

// a d - b c
SAS_INLINE SasComplex sas_determinant(SasComplex a, SasComplex b, SasComplex c, SasComplex d) {
    const SasComplex none = sas_complex(0, 0);
    return sas_add_product(sas_add_product(none, a, d), sas_complex(-b.re, -b.im), c);
}

SAS_INLINE SasComplex sas_quotient(SasComplex a, SasComplex b) {
    const real inverse = 1 / (square(b.re) + square(b.im));
    return sas_add_product(sas_complex(0, 0), a, sas_complex(b.re * inverse, -b.im * inverse));
}

// Baxter's factor for hard spheres is 1 - h g', where each species has a pair g and a pair h. This gives h.
SAS_INLINE void sas_baxter_pair(real q, scalar radius, scalar void_fraction, SasComplex* h) {
    const real x = q * radius;
    const real shape = sphere_shape(x);
    const scalar area = (scalar)(4 * PI) * square(radius);
    h[0] = sas_complex(area * radius / 3 * shape, 0);
    h[1] = sas_complex(area / void_fraction * sinc(x), -area / (3 * void_fraction) * x * shape);
}

// Since that factor has rank two, inverting it takes one 2 x 2 system, whatever the number of species.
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

    // Each row holds two entries of the matrix and one of the right-hand side.
    SasComplex rows[2][3];
    for (int row = 0; row < 2; ++row) {
        for (int column = 0; column < 3; ++column) rows[row][column] = sas_complex(row == column ? 1 : 0, 0);
    }
    for (uint species = 0; species < all.count; ++species) {
        const scalar radius = sas_species_field(all, species, SAS_SPECIES_RADIUS);
        const scalar weight = sas_species_field(all, species, SAS_SPECIES_WEIGHT);
        SasComplex h[3], wave;
        sas_baxter_pair(q, radius, void_fraction, h);
        for (int column = 0; column < 2; ++column)
            h[column] = sas_complex(weight * h[column].re, weight * h[column].im);
        h[2] = sas_complex(sas_load(all.amplitudes + species * all.stride), 0);
        sine_cosine(q * radius, &wave.im, &wave.re);
        const scalar g[2] = {density * (1 + density * area * radius / void_fraction) / void_fraction, density * radius};
#pragma unroll
        for (int entry = 0; entry < 6; ++entry) {
            const SasComplex left = sas_complex(g[entry / 3] * wave.re, g[entry / 3] * wave.im);
            rows[entry / 3][entry % 3] = sas_add_product(rows[entry / 3][entry % 3], left, h[entry % 3]);
        }
    }
    const SasComplex determinant = sas_determinant(rows[0][0], rows[0][1], rows[1][0], rows[1][1]);
    const SasComplex first = sas_quotient(sas_determinant(rows[0][2], rows[0][1], rows[1][2], rows[1][1]), determinant);
    const SasComplex second =
        sas_quotient(sas_determinant(rows[0][0], rows[0][2], rows[1][0], rows[1][2]), determinant);

    real sum = 0;
    for (uint species = 0; species < all.count; ++species) {
        const scalar weight = sas_species_field(all, species, SAS_SPECIES_WEIGHT);
        if (weight < SCALAR_TINY) continue;
        SasComplex h[2];
        sas_baxter_pair(q, sas_species_field(all, species, SAS_SPECIES_RADIUS), void_fraction, h);
        const real amplitude = sas_load(all.amplitudes + species * all.stride) * (1 / weight);
        const SasComplex rest = sas_add_product(sas_add_product(sas_complex(-amplitude, 0), h[0], first), h[1], second);
        // What a model's F² has beyond the square of its mean F does not interfere.
        sum += weight * (square(rest.re) + square(rest.im)) +
               (sas_load(all.squares + species * all.stride) - weight * square(amplitude));
    }
    return sum;
}

// `stage` is that of P.
kernel void sas_join_species(uint stage, global const uint* round, global const SAS_STORAGE* numbers,
                             global const uint* indices, global const SAS_STORAGE* all_points,
                             global SAS_STORAGE* sums) {
    const uint other = sas_stage(round, stage)->structure - 1;
    const uint items = sas_round(round)->blocks * (SAS_BLOCK / SAS_LANES);
    for (uint item = sas_first_item(items); item < sas_end_item(items); ++item) {
        const SasPlace place = sas_place(round, item * SAS_LANES);
        global const SasOrders* orders = sas_plan(round, stage, place.set, numbers, indices).orders;
        if (!orders->species) continue;
        global const SasSet* set = sas_set(round, place.set);
        global const SasWork* particles = sas_work(round, stage, place.set);
        global const SasWork* structure = sas_work(round, other, place.set);
        SasInput squares = sums + particles->out + place.index;
        const SasSpeciesAt all = {orders->species, sums + particles->species, squares, squares + set->point_count,
                                  (orders->keeps_amplitude ? 2 : 1) * (size_t)set->point_count};

        const scalar weight = sas_total(sums, structure, SAS_MEAN_WEIGHT);
        real joined;
        if (orders->is_mixture) {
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
        if (orders->keeps_amplitude) {
            sas_store(sas_sum_species(all, all.amplitudes), sums + particles->sums + set->point_count + place.index);
        }
    }
}
