// Compares each set's result with the data, which hold the measured values and then their inverse errors.

kernel void sas_chi2(uint point_count, global const uint* round, global const SAS_STORAGE* data,
                     global SAS_STORAGE* results) {
    local scalar scratch[2 * SAS_GROUP_SIZE];
    // A work-group shares one set. If it is a single work-item, it takes a run of sets.
    const uint sets = sas_round(round)->sets;
    const uint first = SAS_GROUP_SIZE > 1 ? get_group_id(0) : sas_first_item(sets);
    const uint end = SAS_GROUP_SIZE > 1 ? first + 1 : sas_end_item(sets);
    for (uint number = first; number < end; ++number) {
        global const SasSet* set = sas_set(round, number);
        scalar sum = 0;
        scalar unused = 0;
        for (uint point = get_local_id(0); point < point_count; point += SAS_GROUP_SIZE) {
            const scalar residual = (results[set->result + point] - data[point]) * data[point_count + point];
            sum += residual * residual;
        }
        sas_reduce(&sum, &unused, SAS_GROUP_SIZE, scratch);
        if (get_local_id(0) == 0) results[set->report + SAS_REPORT_CHI2] = sum;
    }
}
