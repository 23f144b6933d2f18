// A model's set-up step, which runs once for each set. The S of P@S also takes its radius and volume fraction here.

#if SAS_HAS_SET_UP

typedef struct {
    Setup setup;
    scalar radius_effective, volfraction;
    int failure;
} SasPrepared;

SAS_INLINE int sas_inherit_from_particles(SasIndices round, uint stage, uint set, SasInput numbers, SasIndices indices,
                                          SasInput sums, Parameters* p) {
#if SAS_STRUCTURE_FACTOR
    const uint particles = sas_stage(round, stage)->particles;
    if (particles == 0) return 0;
    global const SasWork* work = sas_work(round, particles - 1, set);
    const scalar weight = sas_total(sums, work, SAS_MEAN_WEIGHT);
    const scalar shell = sas_total(sums, work, SAS_MEAN_SHELL_VOLUME);
    if (weight == 0) return SAS_NO_VALID_POINT;
    if (shell != 0) p->volfraction *= sas_total(sums, work, SAS_MEAN_FORM_VOLUME) / shell;
    if (sas_plan(round, particles - 1, set, numbers, indices).orders->radius_mode > 0) {
        p->radius_effective = sas_total(sums, work, SAS_MEAN_RADIUS) / weight;
    }
    if (p->volfraction >= 1) return SAS_OVERFULL;
#endif
    return 0;
}

// Only the compiler knows how much room a Setup takes, so a call for no sets answers that in the first word.
kernel void sas_set_up(uint stage, uint sets, global const uint* round, global const SAS_STORAGE* numbers,
                       global const uint* indices, global const SAS_STORAGE* sums, global uint* all_prepared) {
    if (sets == 0 && get_global_id(0) == 0) all_prepared[0] = SAS_WORDS(SasPrepared);
    for (uint set = sas_first_item(sets); set < sas_end_item(sets); ++set) {
        if (!sas_set(round, set)->is_fresh) continue;
        Parameters p;
        sas_load_parameters(&p, sas_plan(round, stage, set, numbers, indices).record + SAS_RECORD_LENGTH);
        SasPrepared prepared;
        prepared.failure = sas_inherit_from_particles(round, stage, set, numbers, indices, sums, &p);
        if (prepared.failure == 0) prepared.failure = SAS_SET_UP(&prepared.setup, &p);
#if SAS_STRUCTURE_FACTOR
        prepared.radius_effective = p.radius_effective;
        prepared.volfraction = p.volfraction;
#endif
        ((global SasPrepared*)all_prepared)[sas_set(round, set)->slot] = prepared;
    }
}

#endif

// Gives a set's parameters and set-up, and returns its failure or 0.
SAS_INLINE int sas_recall_set_up(SasPlan plan, SasIndices all_prepared, uint slot, Parameters* p, Setup* setup) {
    sas_load_parameters(p, plan.record + SAS_RECORD_LENGTH);
#if SAS_HAS_SET_UP
    global const SasPrepared* prepared = (global const SasPrepared*)all_prepared + slot;
    *setup = prepared->setup;
#if SAS_STRUCTURE_FACTOR
    p->radius_effective = prepared->radius_effective;
    p->volfraction = prepared->volfraction;
#endif
    return prepared->failure;
#else
    return 0;
#endif
}
