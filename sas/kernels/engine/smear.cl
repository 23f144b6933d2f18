// Applies resolution, and then adds the background.

// How far the polynomial through each new panel's values may be off. `modes` takes the values to the highest Legendre
// coefficients. Where those fall steadily, the error is extrapolated from their ratio. Otherwise it is their size.
kernel void sas_panel_errors(global const uint* round, global const SAS_STORAGE* modes,
                             global const SAS_STORAGE* curves, global SAS_STORAGE* errors) {
    const uint items = sas_round(round)->blocks;
    for (uint item = sas_first_item(items); item < sas_end_item(items); ++item) {
        const SasPlace place = sas_place(round, item * SAS_BLOCK);
        const uint start = sas_set(round, place.set)->curve + place.index;
        scalar pair[SAS_PANEL_MODES / 2] = {0, 0, 0};
#pragma unroll
        for (int mode = 0; mode < SAS_PANEL_MODES; ++mode) {
            real sum = 0;
#pragma unroll
            for (int node = 0; node < SAS_BLOCK; node += SAS_LANES) {
                sum += sas_load(modes + mode * SAS_BLOCK + node) * sas_load(curves + start + node);
            }
            pair[mode / 2] += fabs(sas_sum_lanes(sum));
        }
        const bool falls = pair[2] < pair[1] && pair[1] < pair[0];
        const scalar ratio = falls ? max(pair[2] / pair[1], pair[1] / pair[0]) : 1;
        errors[start / SAS_BLOCK] = max(pair[1], pair[2]) * ratio * ratio;
    }
}

// Each row is a weighted sum over the nodes of some panels. The rows are sorted by q, so that a panel meets one run of
// them; `row_order` says where each belongs.
kernel void sas_smear_panels(uint row_count, float target_error, global const uint* round,
                             global const SAS_STORAGE* numbers, global const uint* row_order,
                             global const SAS_STORAGE* weights, global const SAS_STORAGE* curves,
                             global const SAS_STORAGE* errors, global SAS_STORAGE* results) {
    const uint vectors = (row_count + SAS_LANES - 1) / SAS_LANES;
    const uint items = sas_round(round)->sets * vectors;
    for (uint item = sas_first_item(items); item < sas_end_item(items); ++item) {
        global const SasSet* set = sas_set(round, item / vectors);
        global const SasLeaf* leaves = sas_leaves(round, set);
        const uint row = item % vectors * SAS_LANES;
        real sum = 0;
        real error = 0;
        for (global const SasLeaf* leaf = leaves; leaf < leaves + set->leaf_count; ++leaf) {
            if (row - leaf->first_row >= leaf->row_count) continue;
            const uint start = leaf->values + leaf->stride * set->member;
            SasInput values = curves + start;
            SasInput column = weights + leaf->weights + (row - leaf->first_row);
            real part = 0;
#pragma unroll
            for (int node = 0; node < SAS_BLOCK; ++node)
                part += values[node] * sas_load(column + node * leaf->row_count);
            sum += part;
            error += errors[start / SAS_BLOCK] * sas_load(column + SAS_BLOCK * leaf->row_count);
        }
        sum += sas_background(set, numbers);
        if (any_lane(error > (scalar)target_error * fabs(sum))) results[set->report + SAS_REPORT_UNRESOLVED] = 1;
        scalar lanes[SAS_LANES];
        sas_split_lanes(sum, lanes);
        for (uint lane = 0; lane < SAS_LANES && row + lane < row_count; ++lane) {
            results[set->result + row_order[row + lane]] = lanes[lane];
        }
    }
}

// Writes the list of points at which some pixels are sampled. `detector` holds qx, qy and the two widths of each pixel.
kernel void sas_spread_pixels(uint pixel_count, uint point_count, global const uint* pixel_words,
                              global const SAS_STORAGE* rules, global const SAS_STORAGE* detector,
                              global SAS_STORAGE* points) {
    global const SasPixel* pixels = (global const SasPixel*)pixel_words;
    for (uint item = sas_first_item(pixel_count); item < sas_end_item(pixel_count); ++item) {
        SasInput pixel = detector + 4 * (size_t)pixels[item].pixel;
        const scalar q = sqrt(square(pixel[0]) + square(pixel[1]));
        const scalar cosine = q > 0 ? pixel[0] / q : 1;
        const scalar sine = q > 0 ? pixel[1] / q : 0;
        const uint first = pixels[item].first_sample;
        const uint count = pixels[item + 1].first_sample - first;
        // The last pixel repeats a sample as padding.
        for (uint index = first; index < (item + 1 < pixel_count ? first + count : point_count); ++index) {
            SasInput sample = rules + pixels[item].rule + SAS_SAMPLE_LENGTH * min(index - first, count - 1);
            const scalar along = q + sample[SAS_SAMPLE_ALONG] * pixel[2];
            const scalar across = sample[SAS_SAMPLE_ACROSS] * pixel[3];
            points[index] = sqrt(square(along) + square(across));
            points[point_count + index] = along * cosine - across * sine;
            points[2 * point_count + index] = along * sine + across * cosine;
        }
    }
}

kernel void sas_smear_pixels(uint pixel_count, global const uint* round, global const SAS_STORAGE* numbers,
                             global const uint* pixel_words, global const SAS_STORAGE* rules,
                             global const SAS_STORAGE* curves, global SAS_STORAGE* results) {
    const uint items = sas_round(round)->sets * pixel_count;
    for (uint item = sas_first_item(items); item < sas_end_item(items); ++item) {
        global const SasSet* set = sas_set(round, item / pixel_count);
        global const SasPixel* pixel = (global const SasPixel*)pixel_words + item % pixel_count;
        SasInput values = curves + set->curve + pixel->first_sample;
        SasInput weights = rules + pixel->rule + SAS_SAMPLE_WEIGHT;
        scalar sum = 0;
        for (uint sample = 0; sample < pixel[1].first_sample - pixel->first_sample; ++sample) {
            sum += weights[SAS_SAMPLE_LENGTH * sample] * values[sample];
        }
        results[set->result + pixel->pixel] = sum + sas_background(set, numbers);
    }
}
