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
    while (frequency > sas_table(tables, rung + SAS_RUNG_FREQUENCY) &&
           frequency + fields[SAS_SIZE_GROWTH] > sas_table(tables, rung + SAS_RUNG_WITH_GROWTH)) {
        rung += SAS_RUNG_LENGTH;
    }
    const SasRule rule = {size, (uint)sas_table(tables, rung + SAS_RUNG_START),
                          (uint)sas_table(tables, rung + SAS_RUNG_COUNT), fields[SAS_SIZE_CENTRE],
                          fields[SAS_SIZE_WIDTH]};
    return rule;
}

SAS_INLINE scalar sas_node(SasTables tables, SasRule rule, uint node, int field) {
    return sas_table(tables, rule.start + SAS_NODE_LENGTH * node + field);
}

SAS_INLINE scalar sas_node_value(SasTables tables, SasRule rule, uint node) {
    return rule.centre + rule.width * sas_node(tables, rule, node, SAS_NODE_POSITION);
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
        weight *= sas_node(grid->tables, rule, node, SAS_NODE_WEIGHT);
    }
    return grid->may_be_invalid && !sas_is_valid(p) ? 0 : weight;
}

SAS_INLINE void sas_multiply_by_factor(SasMoments* product, int factor, const SasGrid* grid, SasVector q, Parameters* p,
                                       const Setup* setup) {
    const SasRule rule = grid->inner[factor];
    SasMoments moments = sas_moments(0);
    for (uint node = 0; node < rule.count; ++node) {
        const Terms f = sas_factor(factor, rule.size, sas_node_value(grid->tables, rule, node), q, p, setup);
        sas_include(&moments, f, sas_node(grid->tables, rule, node, SAS_NODE_WEIGHT),
                    sas_node(grid->tables, rule, node, SAS_NODE_SHARE));
    }
    sas_multiply(product, moments);
}
