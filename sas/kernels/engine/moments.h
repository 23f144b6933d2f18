// The mean of F and of F² when F is a sum of terms, each a product of independent factors.
//
// A factor is described by its terms' means and, for an amplitude, their covariances. Means of products would do too,
// but where the terms cancel, as near a contrast match, they would lose twice the digits.

#define SAS_PAIR(i, j) ((i) * ((i) + 1) / 2 + (j))

typedef struct {
    real mean[SAS_TERMS];
    real covariance[SAS_PAIR(SAS_TERMS, 0)];  // of each pair with j <= i
} SasMoments;

// Those of a factor whose every term has this value.
SAS_INLINE SasMoments sas_moments(scalar value) {
    SasMoments moments;
#pragma unroll
    for (int i = 0; i < SAS_TERMS; ++i) moments.mean[i] = value;
#pragma unroll
    for (int pair = 0; pair < SAS_PAIR(SAS_TERMS, 0); ++pair) moments.covariance[pair] = 0;
    return moments;
}

// West's weighted form of Welford's update: Commun. ACM 22 (1979) 532. The weights come to 1 in the end; `share` is
// this one over their sum so far.
SAS_INLINE void sas_include(SasMoments* moments, Terms f, scalar weight, scalar share) {
#pragma unroll
    for (int i = 0; i < SAS_TERMS; ++i) {
        f.term[i] -= moments->mean[i];
        moments->mean[i] += share * f.term[i];
#pragma unroll
        for (int j = 0; j < SAS_TERMS; ++j) {
            if (j <= i) moments->covariance[SAS_PAIR(i, j)] += (weight - weight * share) * f.term[i] * f.term[j];
        }
    }
}

SAS_INLINE void sas_multiply(SasMoments* product, SasMoments factor) {
#pragma unroll
    for (int i = 0; i < SAS_TERMS; ++i) {
#pragma unroll
        for (int j = 0; j < SAS_TERMS; ++j) {
            if (j > i) continue;
            const real added = factor.covariance[SAS_PAIR(i, j)];
            real* covariance = &product->covariance[SAS_PAIR(i, j)];
            *covariance =
                *covariance * (factor.mean[i] * factor.mean[j] + added) + product->mean[i] * product->mean[j] * added;
        }
    }
#pragma unroll
    for (int i = 0; i < SAS_TERMS; ++i) product->mean[i] *= factor.mean[i];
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

// The compiler drops the covariances of the forms that do not read them.
SAS_INLINE SasSums sas_sum_terms(SasMoments moments) {
    SasSums sums = sas_no_sums();
#if SAS_IS_AVERAGES
    sums.amplitude = moments.mean[0];
    sums.intensity = moments.mean[1];
#else
    real mean = moments.mean[0];
    real variance = moments.covariance[0];
#pragma unroll
    for (int i = 1; i < SAS_TERMS; ++i) {
        mean += moments.mean[i];
#pragma unroll
        for (int j = 0; j < SAS_TERMS; ++j) {
            if (j <= i) variance += (scalar)(j == i ? 1 : 2) * moments.covariance[SAS_PAIR(i, j)];
        }
    }
    if (SAS_IS_AMPLITUDE) sums.amplitude = mean;
    sums.intensity = SAS_IS_AMPLITUDE ? mean * mean + variance : mean;
#endif
    return sums;
}
