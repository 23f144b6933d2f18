// Turns the models' sums into the intensity of the whole expression.

SAS_INLINE real sas_total_at(SasInput sums, SasLayout stage, uint index) {
    real total = 0;
    for (uint portion = 0; portion < stage[SAS_STAGE_PORTIONS]; ++portion) {
        total += sas_load(sums + (size_t)portion * stage[SAS_STAGE_SUMS_LENGTH] + SAS_PADDING + index);
    }
    return total;
}

// A model, or P@S.
SAS_INLINE real sas_part(SasLayout layout, SasLayout stage, SasInput row, SasInput all_sums, uint set, uint index) {
    SasInput record = row + stage[SAS_STAGE_RECORD];
    SasInput sums = all_sums + sas_sums_start(stage, set);
    const scalar weight = sas_total(sums, stage, SAS_MEAN_WEIGHT);
    const scalar volume = sas_total(sums, stage, SAS_MEAN_SHELL_VOLUME);
    real intensity = sas_total_at(sums, stage, index);
    if (stage[SAS_STAGE_HAS_STRUCTURE]) {
        SasLayout next = stage + SAS_STAGE_LENGTH;
        const real structure = sas_total_at(all_sums + sas_sums_start(next, set), next, index);
        if (record[SAS_RECORD_BETA] != 0) {
            const real amplitude = sas_total_at(sums, stage, layout[SAS_POINTS] + index);
            intensity += amplitude * amplitude / weight * (structure - 1);
        } else {
            intensity *= structure;
        }
    }
    // Particles of no volume scatter nothing, and must not make that 0 / 0.
    return intensity * (record[SAS_RECORD_SCALE] / (volume != 0 ? volume : weight));
}

SAS_INLINE uint sas_status(SasLayout layout, SasInput all_sums, uint set) {
    for (uint index = 0; index < layout[SAS_STAGES]; ++index) {
        SasLayout stage = layout + SAS_HEADER_LENGTH + index * SAS_STAGE_LENGTH;
        SasInput sums = all_sums + sas_sums_start(stage, set);
        const bool empty = sas_total(sums, stage, SAS_MEAN_WEIGHT) == 0;
        const uint failure = empty ? SAS_NO_VALID_POINT : (uint)sums[SAS_MEAN_FAILURE];
        if (failure != 0) return index * SAS_FAILURES_PER_STAGE + failure;
    }
    return 0;
}

// Each set's curve is followed by its status.
kernel void sas_combine(global const uint* layout, global const SAS_STORAGE* plan, global const SAS_STORAGE* sums,
                        global SAS_STORAGE* curves) {
    const uint count = layout[SAS_POINTS];
    const uint blocks = count / SAS_LANES;
    // A lone work-item takes a run of blocks, and those of a group take neighbouring ones.
    const uint total = layout[SAS_SETS] * blocks;
    const uint run = SAS_GROUP_SIZE > 1 ? 1 : (total + get_global_size(0) - 1) / get_global_size(0);
    const uint first = get_global_id(0) * run;
    for (uint job = first; job < min(first + run, total); ++job) {
        const uint set = job / blocks;
        const uint index = job % blocks * SAS_LANES;
        SasInput row = plan + set * layout[SAS_SET_LENGTH];
        real sum = row[0];
        real product = 1;
        for (uint number = 0; number < layout[SAS_STAGES]; ++number) {
            SasLayout stage = layout + SAS_HEADER_LENGTH + number * SAS_STAGE_LENGTH;
            if (stage[SAS_STAGE_IS_STRUCTURE]) continue;
            product *= sas_part(layout, stage, row, sums, set, index);
            if (stage[SAS_STAGE_ENDS_SUMMAND]) {
                sum += product;
                product = 1;
            }
        }
        global SAS_STORAGE* curve = curves + (size_t)set * (count + 1);
        sas_store(sum, curve + index);
        if (index == 0) curve[count] = (SAS_STORAGE)sas_status(layout, sums, set);
    }
}
