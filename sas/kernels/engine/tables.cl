// Takes a model's values from its look-up table to the points that are wanted.

// Adds the other partial sums of a table to the first.
kernel void sas_fold(uint start, uint length, uint partials, global SAS_STORAGE* sums) {
    for (uint item = sas_first_item(length); item < sas_end_item(length); ++item) {
        scalar total = 0;
        for (uint partial = 0; partial < partials; ++partial) total += sums[start + (size_t)partial * length + item];
        sums[start + item] = total;
    }
}

// A series' Legendre coefficients follow its values.
SAS_INLINE uint sas_coefficients_start(global const SasWork* work, global const SasTable* table) {
    return work->out + work->out_partials * table->point_count;
}

kernel void sas_project(uint component, uint set, global const uint* round, global const SAS_STORAGE* numbers,
                        global const uint* indices, global SAS_STORAGE* sums) {
    const SasPlan plan = sas_plan(round, component, set, numbers, indices);
    global const SasTable* table = sas_table(plan);
    global const SasWork* work = sas_work(round, component, set);
    const uint items = table->rows * table->orders / SAS_LANES;
    for (uint item = sas_first_item(items); item < sas_end_item(items); ++item) {
        SasInput values = sums + work->out + item * SAS_LANES / table->orders * table->columns;
        SasInput projection = plan.numbers + table->projection + item * SAS_LANES % table->orders;
        real sum = 0;
        for (uint column = 0; column < table->columns; ++column) {
            sum += values[column] * sas_load(projection + column * table->orders);
        }
        sas_store(sum, sums + sas_coefficients_start(work, table) + item * SAS_LANES);
    }
}

// The weights of Lagrange's polynomial through the neighbours of a position on an even grid.
typedef struct {
    int first;
    scalar weight[SAS_CURVE_TAPS];
} SasStencil;

SAS_INLINE SasStencil sas_stencil(scalar position, int taps) {
    SasStencil stencil;
    stencil.first = (int)position - (taps / 2 - 1);
    const scalar offset = position - (scalar)stencil.first;
    scalar product = 1;
#pragma unroll
    for (int tap = 0; tap < taps; ++tap) {
        stencil.weight[tap] = product;
        product *= (offset - (scalar)tap) * ((scalar)1 / (scalar)(tap + 1));
    }
    product = 1;
#pragma unroll
    for (int tap = taps - 1; tap >= 0; --tap) {
        stencil.weight[tap] *= product;
        product *= ((scalar)tap - offset) * ((scalar)1 / (scalar)(taps - tap));
    }
    return stencil;
}

// The intensity is an even function of q. Only rounding can lead past the table's end.
SAS_INLINE uint sas_row(global const SasTable* table, int row) { return min((uint)abs(row), table->rows - 1); }

// A particle that is r times as large has at q the amplitude that the tabulated one has at r q, times a power of r.
SAS_INLINE void sas_look_up_sizes(SasPlan plan, SasInput values, scalar q, scalar* intensity, scalar* amplitude) {
    global const SasTable* table = sas_table(plan);
    SasInput fields = plan.numbers + table->numbers;
    const SasLevel level = sas_level(plan, table->family, q * fields[SAS_TABLE_STRETCH], fields[SAS_TABLE_GROWTH]);
    const scalar position = q / fields[SAS_TABLE_STEP];
    for (uint index = 0; index < level.count; ++index) {
        SasInput node = plan.numbers + level.start + SAS_NODE_LENGTH * index;
        const scalar ratio = fields[SAS_TABLE_CENTRE] + fields[SAS_TABLE_WIDTH] * node[SAS_NODE_POSITION];
        scalar gain = 1;
        for (int power = 0; power < (int)fields[SAS_TABLE_POWER]; ++power) gain *= ratio;
        const SasStencil stencil = sas_stencil(position * ratio, SAS_CURVE_TAPS);
        scalar square_sum = 0;
        scalar plain_sum = 0;
#pragma unroll
        for (int tap = 0; tap < SAS_CURVE_TAPS; ++tap) {
            const uint row = sas_row(table, stencil.first + tap);
            square_sum += stencil.weight[tap] * values[row];
            if (plan.settings->keeps_amplitude) plain_sum += stencil.weight[tap] * values[table->point_count + row];
        }
        *intensity += node[SAS_NODE_WEIGHT] * gain * gain * square_sum;
        *amplitude += node[SAS_NODE_WEIGHT] * gain * plain_sum;
    }
}

// The sum over orders of a coefficient that depends on |q| alone, times a weight that depends on the azimuth alone.
SAS_INLINE scalar sas_look_up_series(SasPlan plan, SasInput coefficients, scalar q, scalar x, scalar y) {
    global const SasTable* table = sas_table(plan);
    const scalar half_turns = q > 0 ? atan2(y, x) * (scalar)(1 / PI) + 2 : 2;
    const SasStencil radial = sas_stencil(q / plan.numbers[table->numbers + SAS_TABLE_STEP], SAS_SERIES_TAPS);
    const SasStencil around = sas_stencil(half_turns * (scalar)table->azimuths, SAS_SERIES_TAPS);
    const uint first_azimuth = (uint)around.first % table->azimuths;
    SasInput weights = plan.numbers + table->weights + first_azimuth * table->orders;
    const scalar degree = sas_wave_degree(q * plan.record[SAS_RECORD_EXTENT], plan.record[SAS_RECORD_MARGIN]);
    const uint orders = min(table->orders, (uint)degree / 2 + 4);
    real sum = 0;
    for (uint order = 0; order < orders; order += SAS_LANES) {
        real coefficient = 0;
        real weight = 0;
#pragma unroll
        for (int tap = 0; tap < SAS_SERIES_TAPS; ++tap) {
            const uint row = sas_row(table, radial.first + tap);
            coefficient += radial.weight[tap] * sas_load(coefficients + row * table->orders + order);
            weight += around.weight[tap] * sas_load(weights + tap * table->orders + order);
        }
        sum += coefficient * weight;
    }
    return sas_sum_lanes(sum);
}

kernel void sas_look_up(uint component, global const uint* round, global const SAS_STORAGE* numbers,
                        global const uint* indices, global const SAS_STORAGE* all_points, global SAS_STORAGE* sums) {
    const uint items = sas_round(round)->blocks * SAS_BLOCK;
    for (uint item = sas_first_item(items); item < sas_end_item(items); ++item) {
        const SasPlace place = sas_place(round, item);
        const SasPlan plan = sas_plan(round, component, place.set, numbers, indices);
        if (!plan.settings->table) continue;
        global const SasWork* work = sas_work(round, component, place.set);
        const uint count = sas_set(round, place.set)->point_count;
        SasInput point = all_points + sas_set(round, place.set)->points + place.index;
        scalar intensity = 0;
        scalar amplitude = 0;
        if (sas_table(plan)->orders > 0) {
            intensity = sas_look_up_series(plan, sums + sas_coefficients_start(work, sas_table(plan)), point[0],
                                           point[count], point[2 * count]);
        } else {
            sas_look_up_sizes(plan, sums + work->out, point[0], &intensity, &amplitude);
        }
        sums[work->sums + place.index] = intensity;
        if (plan.settings->keeps_amplitude) sums[work->sums + count + place.index] = amplitude;
    }
}
