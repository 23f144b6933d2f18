// Every public name of clbase.h but the generators. EXPECTED_SIZE is that of fp_t.

#if EXPECTED_SIZE == 4 && (defined(USE_NATIVE_MATH) || defined(USE_HALF_MATH))
#define TOLERANCE (8192 * FP_EPS)  // OpenCL's bound for the half_ functions
#else
#define TOLERANCE (16 * FP_EPS)
#endif

#ifdef USE_64_BIT_INTEGER
#define INTEGER_SIZE 8
#else
#define INTEGER_SIZE 4
#endif

#define EXPECT_FAMILY(name, size, is_signed)                                                                      \
    EXPECT(sizeof(name##_t) == size && sizeof(name##v2_t) == 2 * size && sizeof(name##v3_t) == 4 * size &&        \
           sizeof(name##v4_t) == 4 * size && sizeof(name##v8_t) == 8 * size && sizeof(name##v16_t) == 16 * size); \
    EXPECT(((name##_t)(-one) < 0) == is_signed)

constant fp_t table[] = {FP_0p25, FP_LITERAL(1.5), -FPL(3), FP_PI};

static void check_types(global int* report, int one) {
    EXPECT_FAMILY(int8, 1, 1);
    EXPECT_FAMILY(int16, 2, 1);
    EXPECT_FAMILY(int32, 4, 1);
    EXPECT_FAMILY(int64, 8, 1);
    EXPECT_FAMILY(uint8, 1, 0);
    EXPECT_FAMILY(uint16, 2, 0);
    EXPECT_FAMILY(uint32, 4, 0);
    EXPECT_FAMILY(uint64, 8, 0);
    EXPECT_FAMILY(fp, EXPECTED_SIZE, 1);
    EXPECT_FAMILY(int, INTEGER_SIZE, 1);
    EXPECT_FAMILY(uint, INTEGER_SIZE, 0);
    EXPECT_FAMILY(cl_fp, EXPECTED_SIZE, 1);
    EXPECT_FAMILY(cl_int, INTEGER_SIZE, 1);
    EXPECT_FAMILY(cl_uint, INTEGER_SIZE, 0);
}

static void check_constants(global int* report, int one) {
    const fp_t unit = one;
    EXPECT(FP_0 == 0 && FP_0p25 * 4 == 1 && FP_0p5 * 2 == 1 && FP_1 == 1 && FP_1p5 * 2 == 3 && FP_2 == 2);
    EXPECT(FP_2p5 * 2 == 5 && sizeof(FP_PI) == EXPECTED_SIZE);
    EXPECT(table[one - 1] == FP_0p25 && table[one] == FP_1p5 && table[one + 1] == -3 && table[one + 2] == FP_PI * unit);
    EXPECT_WITHIN(27 * FP_1d27, 1, FP_EPS);
    EXPECT_WITHIN(acos(-unit), FP_PI, 4 * FP_EPS);
    EXPECT(FP_2PI == 2 * FP_PI && FP_PI == 2 * FP_HALF_PI);
    EXPECT_WITHIN(FP_COS_30 * FP_COS_30, 0.75, 2 * FP_EPS);
    EXPECT((fp_t)(unit + FP_EPS) > 1 && (fp_t)(unit + FP_EPS / 2) == 1);
    EXPECT(FP_MAX_INT == FP_MAXINT && (long)FPL(FP_MAX_INT - one) == FP_MAX_INT - 1);
    EXPECT((long)FPL(FP_MAX_INT + one) == FP_MAX_INT);
    EXPECT(cl_isfinite(unit) && !cl_isfinite(unit * FP_INF) && !cl_isfinite(unit * FPL(NAN)));
}

static void check_functions(global int* report, int one) {
    const fp_t x = FP_0p5 * one;
    EXPECT_WITHIN(cl_sin(x), 0.479425538604203, TOLERANCE);
    EXPECT_WITHIN(cl_cos(x), 0.8775825618903728, TOLERANCE);
    EXPECT_WITHIN(cl_log(x), -0.6931471805599453, TOLERANCE);
    EXPECT_WITHIN(cl_exp(x), 1.6487212707001282, TOLERANCE);
    EXPECT_WITHIN(cl_sqrt(2 * one), 1.4142135623730951, TOLERANCE);
    EXPECT_WITHIN(cl_rsqrt(x), 1.4142135623730951, TOLERANCE);
    EXPECT_WITHIN(cl_cbrt(-x), -0.7937005259840998, TOLERANCE);
    EXPECT_WITHIN(cl_fdiv(one, 3), 0.3333333333333333, TOLERANCE);
    EXPECT_WITHIN(cl_reciprocal(3 * one), 0.3333333333333333, TOLERANCE);
    EXPECT_WITHIN(cl_pow(x, 3), 0.125, TOLERANCE);
    EXPECT_WITHIN(cl_pow((fpv2_t)(1, x), 2).y, 0.25, TOLERANCE);
#if EXPECTED_SIZE != 4 || !defined(USE_NATIVE_MATH)
    EXPECT(isnan(cl_pow(-x, 2)));
#endif

    fp_t sine, cosine;
    cl_sincos(x, &sine, &cosine);
    EXPECT_WITHIN(sine, 0.479425538604203, 5 * FP_EPS);
    EXPECT_WITHIN(cosine, 0.8775825618903728, 5 * FP_EPS);

    EXPECT(cl_fabs(-x) == x && cl_fcopysign(x, -1) == -x);
    EXPECT(cl_fsign(-x) == -1 && cl_fsign(x - x) == 1 && cl_sign(-one) == -1 && cl_sign(one - 1) == 1);
    EXPECT(cl_fmin(x, 1) == x && cl_fmax(x, 1) == 1 && cl_fclip(x, 1, 2) == 1 && cl_fclip(5 * x, 1, 2) == 2);
    EXPECT(cl_min(x, 1) == x && cl_max(x, 0) == x && cl_clip(x, 0, 1) == x && cl_clip(7 * one, 0, 5) == 5);
    EXPECT(cl_max(0xF0000000u, one) == 0xF0000000u);
    EXPECT(cl_int(-5 * x) == -2 && sizeof(cl_int(x)) == INTEGER_SIZE);
    EXPECT(cl_round(5 * x) == 3 && cl_round(-5 * x) == -3 && cl_floor(-5 * x) == -3 && cl_floor(5 * x) == 2);

    int calls = 0;
    EXPECT(cl_clip(++calls, 0, 5) == 1 && calls == 1);
    EXPECT(cl_fmax(++calls, 0) == 2 && calls == 2);
}

kernel void check(CHECK_PARAMETERS) {
    check_types(report, one);
    check_constants(report, one);
    check_functions(report, one);
}
