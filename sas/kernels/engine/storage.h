// Arrays hold SAS_STORAGE, which is narrower than `scalar` when a model runs in double amid single-precision work.
// Every name in the engine starts with sas, so that none can collide with a model's.

#define SAS_INLINE static inline __attribute__((always_inline))
// On a CPU a call would save every vector register, so the model's own functions are inlined too.
#if SAS_LANES > 1
#define SAS_FLAT SAS_INLINE __attribute__((flatten))
#else
#define SAS_FLAT SAS_INLINE
#endif

typedef global const SAS_STORAGE* SasInput;
typedef global const uint* SasLayout;

SAS_INLINE real sas_load(SasInput from) {
#if SAS_LANES == 1
    return *from;
#else
    return SAS_JOIN(convert_, SAS_WIDE(SAS_SCALAR))(SAS_WIDE(vload)(0, from));
#endif
}

SAS_INLINE void sas_store(real value, global SAS_STORAGE* to) {
#if SAS_LANES == 1
    *to = (SAS_STORAGE)value;
#else
    SAS_WIDE(vstore)(SAS_JOIN(convert_, SAS_WIDE(SAS_STORAGE))(value), 0, to);
#endif
}

// Where the first portion of a set lies in the sums.
SAS_INLINE size_t sas_sums_start(SasLayout stage, uint set) {
    return stage[SAS_STAGE_SUMS] + (size_t)set * stage[SAS_STAGE_PORTIONS] * stage[SAS_STAGE_SUMS_LENGTH];
}

// The total over a stage's portions of one of the SasMeans.
SAS_INLINE scalar sas_total(SasInput sums, SasLayout stage, uint field) {
    scalar total = 0;
    for (uint portion = 0; portion < stage[SAS_STAGE_PORTIONS]; ++portion) {
        total += sums[(size_t)portion * stage[SAS_STAGE_SUMS_LENGTH] + field];
    }
    return total;
}
