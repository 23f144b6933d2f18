// Applies resolution: a sparse matrix whose every row covers one run of the curve's points.

// How far the interpolating polynomial of one panel may be off: its two highest Legendre modes, times their ratio to
// the two before.
SAS_INLINE scalar sas_panel_error(SasInput modes, SasInput values) {
    scalar pair[2] = {0, 0};
    for (int mode = 0; mode < SAS_PANEL_MODES; ++mode) {
        scalar coefficient = 0;
        for (int k = 0; k < SAS_PANEL_ORDER; ++k) coefficient += modes[mode * SAS_PANEL_ORDER + k] * values[k];
        pair[mode / 2] += fabs(coefficient);
    }
    return pair[1] < pair[0] ? pair[1] * (pair[1] / pair[0]) : pair[1];
}

// `rows` holds where each row's weights start and where its points start. Each set's result is its values, then, if
// the points are `in_panels`, their estimated errors, and then its status.
kernel void sas_smear(global const uint* layout, uint row_count, uint in_panels, global const uint* rows,
                      global const SAS_STORAGE* weights, global const SAS_STORAGE* curves,
                      global SAS_STORAGE* results) {
    const uint length = (in_panels ? 2 : 1) * row_count + 1;
    for (uint job = get_global_id(0); job < layout[SAS_SETS] * row_count; job += get_global_size(0)) {
        const uint set = job / row_count;
        const uint row = job % row_count;
        SasInput curve = curves + (size_t)set * (layout[SAS_POINTS] + 1);
        SasInput values = curve + rows[2 * row + 1];
        SasInput row_weights = weights + rows[2 * row];
        const uint count = rows[2 * row + 2] - rows[2 * row];
        scalar sum = 0;
        scalar error = 0;
        for (uint first = 0; first < count; first += SAS_PANEL_ORDER) {
            scalar part = 0;
            scalar mass = 0;
            for (uint k = first; k < min(first + SAS_PANEL_ORDER, count); ++k) {
                part += row_weights[k] * values[k];
                mass += fabs(row_weights[k]);
            }
            sum += part;
            if (in_panels) error += mass * sas_panel_error(weights, values + first);
        }
        global SAS_STORAGE* result = results + (size_t)set * length;
        result[row] = sum;
        if (in_panels) result[row_count + row] = error;
        if (row == 0) result[length - 1] = curve[layout[SAS_POINTS]];
    }
}
