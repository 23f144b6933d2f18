// OpenCL C's functions of real numbers, in the precision of fp_t.

#define EXPECT_NEAR(value, expected) EXPECT_WITHIN(value, expected, 16 * FP_EPS)  // OpenCL's loosest bound
#define EXPECT_FAST(call, expected) \
    EXPECT(fabs(native_##call / expected - 1) < 1e-3f && fabs(half_##call / expected - 1) < 1e-3f)

static void check_rounded(global int* report, fp_t x, fp_t y) {
    EXPECT_NEAR(acos(x), 0.895664793857865);
    EXPECT_NEAR(acospi(x), 0.28509895859172535);
    EXPECT_NEAR(asin(x), 0.6751315329370317);
    EXPECT_NEAR(asinh(x), 0.590143685781959);
    EXPECT_NEAR(asinpi(x), 0.21490104140827468);
    EXPECT_NEAR(atan(x), 0.5585993153435624);
    EXPECT_NEAR(atanh(x), 0.7331685343967136);
    EXPECT_NEAR(atanpi(x), 0.17780768448935277);
    EXPECT_NEAR(cbrt(x), 0.8549879733383484);
    EXPECT_NEAR(cos(x), 0.8109631195052179);
    EXPECT_NEAR(cosh(x), 1.2017536929756063);
    EXPECT_NEAR(cospi(x), -0.3826834323650897);
    EXPECT_NEAR(degrees(x), 35.80986219567645);
    EXPECT_NEAR(erf(x), 0.623240882188418);
    EXPECT_NEAR(erfc(x), 0.376759117811582);
    EXPECT_NEAR(exp(x), 1.8682459574322223);
    EXPECT_NEAR(exp10(x), 4.216965034285822);
    EXPECT_NEAR(exp2(x), 1.5422108254079407);
    EXPECT_NEAR(expm1(x), 0.8682459574322224);
    EXPECT_NEAR(lgamma(x), 0.3608294954889405);
    EXPECT_NEAR(log(x), -0.4700036292457356);
    EXPECT_NEAR(log10(x), -0.2041199826559248);
    EXPECT_NEAR(log1p(x), 0.48550781578170077);
    EXPECT_NEAR(log2(x), -0.6780719051126377);
    EXPECT_NEAR(radians(x), 0.01090830782496456);
    EXPECT_NEAR(rsqrt(x), 1.2649110640673518);
    EXPECT_NEAR(sin(x), 0.5850972729404622);
    EXPECT_NEAR(sinh(x), 0.666492264456616);
    EXPECT_NEAR(sinpi(x), 0.9238795325112867);
    EXPECT_NEAR(sqrt(x), 0.7905694150420949);
    EXPECT_NEAR(tan(x), 0.7214844409909045);
    EXPECT_NEAR(tanh(x), 0.5545997223493823);
    EXPECT_NEAR(tanpi(x), -2.4142135623730954);
    EXPECT_NEAR(tgamma(x), 1.434518848090557);
    EXPECT_NEAR(acosh(y), 1.158810360429947);
    EXPECT_NEAR(atan2(x, y), 0.3430239404207034);
    EXPECT_NEAR(atan2pi(x, y), 0.10918791143362949);
    EXPECT_NEAR(hypot(x, y), 1.8582585934148133);
    EXPECT_NEAR(pow(x, y), 0.4393291603049602);
    EXPECT_NEAR(powr(x, y), 0.4393291603049602);
    EXPECT_NEAR(pown(-x, 5), -0.095367431640625);
    EXPECT_NEAR(pown(-y, -3), -0.18658892128279883);
    EXPECT_NEAR(pown(-y, 17), -13540.878076292982);
    EXPECT_NEAR(rootn(-x, 5), -0.9102821015130401);
    EXPECT_NEAR(smoothstep(FP_1, FPL(3), y), 0.31640625);
}

static void check_fast(global int* report, float x, float y) {
    EXPECT_FAST(cos(x), 0.810963f);
    EXPECT_FAST(exp(x), 1.86825f);
    EXPECT_FAST(exp10(x), 4.21697f);
    EXPECT_FAST(exp2(x), 1.54221f);
    EXPECT_FAST(log(x), -0.470004f);
    EXPECT_FAST(log10(x), -0.20412f);
    EXPECT_FAST(log2(x), -0.678072f);
    EXPECT_FAST(rsqrt(x), 1.26491f);
    EXPECT_FAST(sin(x), 0.585097f);
    EXPECT_FAST(sqrt(x), 0.790569f);
    EXPECT_FAST(tan(x), 0.721484f);
    EXPECT_FAST(recip(x), 1.6f);
    EXPECT_FAST(divide(x, y), 0.357143f);
    EXPECT_FAST(powr(x, y), 0.439329f);
}

static void check_exact(global int* report, fp_t x, fp_t y) {
    EXPECT(ceil(-y) == -1 && floor(-y) == -2 && trunc(-y) == -1 && rint(4 * x) == 2 && round(4 * x) == 3);
    EXPECT(fabs(-x) == x && copysign(x, -y) == -x && fdim(x, y) == 0 && fdim(y, x) == y - x);
    EXPECT(fmod(y, x) == FP_0p5 && remainder(y, x) == -FP_0p25 / 2 && logb(x) == -1 && ilogb(8 * y) == 3);
    EXPECT(fmin(x, y) == x && fmax(x, y) == y && min(x, y) == x && max(x, y) == y && fmin(x, FPL(NAN)) == x);
    EXPECT(maxmag(x, -y) == -y && minmag(x, -y) == x && clamp(y, FP_0, x) == x && ldexp(x, 3) == 5);
    EXPECT(fma(x, FP_2, y) == 3 && mad(x, FP_2, y) == 3 && mix(FP_1, FPL(9), x) == 6);
    EXPECT(sign(-x) == -1 && sign(x - x) == 0 && sign(FPL(NAN) * x) == 0 && step(x, y) == 1 && step(y, x) == 0);
    EXPECT(isnan(powr(-x, FP_2)) && pown(x, 0) == 1 && sizeof(sin(x)) == sizeof(fp_t));
    EXPECT(isless(x, y) == 1 && isgreater(x, y) == 0 && isunordered(x, FPL(NAN)) == 1 && signbit(-x) == 1);
    EXPECT(isnormal(x) == 1 && isnormal(x - x) == 0 && isinf(x * FP_INF) == 1 && isfinite(x) == 1);
}

static void check_second_results(global int* report, fp_t x, fp_t y) {
    fp_t second;
    int integer;
    EXPECT(modf(-y, &second) == FP_1 - y && second == -1);
    EXPECT(fract(-y, &second) == FP_0p25 && second == -2);
    EXPECT(frexp(y, &integer) == y / 2 && integer == 1);
    EXPECT_NEAR(sincos(x, &second), 0.5850972729404622);
    EXPECT_NEAR(second, 0.8109631195052179);
    EXPECT_NEAR(lgamma_r(-x, &integer), 1.3330776115163827);
#ifdef CLPROG_CUDA  // NVIDIA's OpenCL driver gives another sign
    EXPECT(integer == -1);
#endif
}

kernel void check(CHECK_PARAMETERS) {
    const fp_t x = FPL(0.625) * one;
    const fp_t y = FPL(1.75) * one;
    check_rounded(report, x, y);
    check_fast(report, x, y);
    check_exact(report, x, y);
    check_second_results(report, x, y);
}
