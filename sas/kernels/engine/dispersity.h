// The sum over sizes.
//
// Each factor of a model sums over one size that it alone reads, its inner size. The other dispersed sizes form the
// outer grid. Every size takes the shortest rule of its ladder that resolves it at the q in hand.

typedef struct {
    SasInput all;
    local const SAS_STORAGE* staged;  // a copy of the first part
    uint staged_length;
} SasTables;

SAS_INLINE scalar sas_table(SasTables tables, uint index) {
#if SAS_GROUP_SIZE > 1
    if (index < tables.staged_length) return tables.staged[index];
#endif
    return tables.all[index];
}

typedef struct {
    int size;  // -1 for none
    uint start, count;
    scalar centre, width;
} SasRule;

SAS_INLINE SasInput sas_size_record(SasInput record, int size) {
    return record + SAS_RECORD_LENGTH + SAS_VALUE_COUNT + SAS_FACTOR_COUNT + size * SAS_SIZE_LENGTH;
}

SAS_INLINE SasRule sas_single_node(void) {
    const SasRule rule = {-1, 0, 1, 0, 0};
    return rule;
}

// `entry` is SAS_SIZE_LADDER, or SAS_SIZE_WHOLE to have the whole list.
SAS_INLINE SasRule sas_rule(SasTables tables, SasInput record, int size, int entry, scalar q) {
    SasInput fields = sas_size_record(record, size);
    uint rung = (uint)fields[entry];
    if (rung == 0) return sas_single_node();
    const scalar frequency = q * fields[SAS_SIZE_STRETCH];
    while (frequency > sas_table(tables, rung + SAS_RUNG_FREQUENCY)) rung += SAS_RUNG_LENGTH;
    const SasRule rule = {size, (uint)sas_table(tables, rung + SAS_RUNG_START),
                          (uint)sas_table(tables, rung + SAS_RUNG_COUNT), fields[SAS_SIZE_CENTRE],
                          fields[SAS_SIZE_WIDTH]};
    return rule;
}

SAS_INLINE scalar sas_node_value(SasTables tables, SasRule rule, uint node) {
    return rule.centre + rule.width * sas_table(tables, rule.start + 2 * node);
}

SAS_INLINE scalar sas_node_weight(SasTables tables, SasRule rule, uint node) {
    return sas_table(tables, rule.start + 2 * node + 1);
}

typedef struct {
    SasTables tables;
    bool may_be_invalid;
    uint outer_count;
    SasRule outer[SAS_SIZE_COUNT + 1];
    SasRule inner[SAS_FACTOR_COUNT];
} SasGrid;

// Unless it is `factored`, every size is in the outer grid.
SAS_INLINE void sas_make_grid(SasGrid* grid, SasTables tables, SasInput record, bool factored, int entry, scalar q) {
    grid->tables = tables;
    grid->may_be_invalid = record[SAS_RECORD_MAY_BE_INVALID] != 0;
    grid->outer_count = 1;
#pragma unroll
    for (int size = 0; size < SAS_SIZE_COUNT; ++size) {
        const bool inner = factored && sas_size_record(record, size)[SAS_SIZE_IS_INNER] != 0;
        grid->outer[size] = inner ? sas_single_node() : sas_rule(tables, record, size, entry, q);
        grid->outer_count *= grid->outer[size].count;
    }
#pragma unroll
    for (int factor = 0; factor < SAS_FACTOR_COUNT; ++factor) {
        const int size = (int)record[SAS_RECORD_LENGTH + SAS_VALUE_COUNT + factor];
        grid->inner[factor] = factored && size >= 0 ? sas_rule(tables, record, size, entry, q) : sas_single_node();
    }
}

// Moves the parameters to a point of the outer grid, and gives its weight: 0 if it is not valid.
SAS_INLINE scalar sas_visit(const SasGrid* grid, uint index, Parameters* p) {
    scalar weight = 1;
#pragma unroll
    for (int size = 0; size < SAS_SIZE_COUNT; ++size) {
        const SasRule rule = grid->outer[size];
        if (rule.count == 1) continue;
        const uint node = index % rule.count;
        index /= rule.count;
        sas_set_size(p, size, sas_node_value(grid->tables, rule, node));
        weight *= sas_node_weight(grid->tables, rule, node);
    }
    return grid->may_be_invalid && !sas_is_valid(p) ? 0 : weight;
}

// Means of each term and, for an amplitude, of each product of two terms. Those of a product of independent factors
// are the products of the factors' own.
#define SAS_MOMENT_COUNT (SAS_TERMS + SAS_IS_AMPLITUDE * SAS_TERMS * (SAS_TERMS + 1) / 2)

typedef struct {
    real of[SAS_MOMENT_COUNT];
} SasMoments;

SAS_INLINE SasMoments sas_moments(scalar value) {
    SasMoments moments;
#pragma unroll
    for (int k = 0; k < SAS_MOMENT_COUNT; ++k) moments.of[k] = value;
    return moments;
}

SAS_INLINE void sas_multiply_by_factor(SasMoments* product, int factor, const SasGrid* grid, SasVector q, Parameters* p,
                                       const Setup* setup) {
    const SasRule rule = grid->inner[factor];
    SasMoments mean = sas_moments(0);
    for (uint node = 0; node < rule.count; ++node) {
        const scalar weight = sas_node_weight(grid->tables, rule, node);
        const Terms f = sas_factor(factor, rule.size, sas_node_value(grid->tables, rule, node), q, p, setup);
#pragma unroll
        for (int i = 0; i < SAS_TERMS; ++i) {
            const real weighted = weight * f.term[i];
            mean.of[i] += weighted;
#if SAS_IS_AMPLITUDE
#pragma unroll
            for (int j = 0; j < SAS_TERMS; ++j) {
                if (j <= i) mean.of[SAS_TERMS + i * (i + 1) / 2 + j] += weighted * f.term[j];
            }
#endif
        }
    }
#pragma unroll
    for (int k = 0; k < SAS_MOMENT_COUNT; ++k) product->of[k] *= mean.of[k];
}

typedef struct {
    real amplitude, intensity;
} SasSums;

SAS_INLINE SasSums sas_no_sums(void) {
    const SasSums sums = {(real)0, (real)0};
    return sums;
}

SAS_INLINE void sas_add(SasSums* total, scalar weight, SasSums part) {
    total->amplitude += weight * part.amplitude;
    total->intensity += weight * part.intensity;
}

SAS_INLINE SasSums sas_sum_terms(SasMoments moments) {
    SasSums sums = sas_no_sums();
#if SAS_IS_AVERAGES
    sums.amplitude = moments.of[0];
    sums.intensity = moments.of[1];
#else
#pragma unroll
    for (int i = 0; i < SAS_TERMS; ++i) {
#if SAS_IS_AMPLITUDE
        sums.amplitude += moments.of[i];
#pragma unroll
        for (int j = 0; j < SAS_TERMS; ++j) {
            if (j <= i) sums.intensity += (scalar)(j == i ? 1 : 2) * moments.of[SAS_TERMS + i * (i + 1) / 2 + j];
        }
#else
        sums.intensity += moments.of[i];
#endif
    }
#endif
    return sums;
}
