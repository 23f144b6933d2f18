// The C99 environment of a sasmodels file.
//
// An identifier NAME in such a file becomes sasmodels_NAME if this folder defines that and the file itself does not.
// Any other becomes NAME_, so that it cannot clash with a name of the engine's or of OpenCL's.
// Where the file has its own `#define NAME`, NAME_ starts out as a macro for sasmodels_NAME.

#if SAS_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half sasmodels_double;
#define sasmodels_FLOAT_SIZE 2
#else
typedef scalar sasmodels_double;
#define sasmodels_FLOAT_SIZE (SAS_BITS / 8)
#endif

// This one stays a double in single precision, if the device has any.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double sasmodels_SAS_DOUBLE;
#else
typedef scalar sasmodels_SAS_DOUBLE;
#endif

#define sasmodels_USE_OPENCL
#define sasmodels_USE_GPU
#define sasmodels_int8_t char
#define sasmodels_int16_t short
#define sasmodels_int32_t int
#define sasmodels_int64_t long
#define sasmodels_uint8_t unsigned char
#define sasmodels_uint16_t unsigned short
#define sasmodels_uint32_t unsigned int
#define sasmodels_uint64_t unsigned long
#define sasmodels_pglobal  // a model is handed nothing in global memory
#define sasmodels_constant __constant
#define sasmodels_pconstant __constant
#define sasmodels_inline  // a C99 inline function has no definition to call unless it is inlined

// C converts a function's arguments, where OpenCL C finds pow(x, 2) or sqrt(2) ambiguous.
#define SAS_NUMBER(x) ((sasmodels_double)(x))
#define sasmodels_acos(x) acos(SAS_NUMBER(x))
#define sasmodels_acosh(x) acosh(SAS_NUMBER(x))
#define sasmodels_asin(x) asin(SAS_NUMBER(x))
#define sasmodels_asinh(x) asinh(SAS_NUMBER(x))
#define sasmodels_atan(x) atan(SAS_NUMBER(x))
#define sasmodels_atanh(x) atanh(SAS_NUMBER(x))
#define sasmodels_cbrt(x) cbrt(SAS_NUMBER(x))
#define sasmodels_ceil(x) ceil(SAS_NUMBER(x))
#define sasmodels_cosh(x) cosh(SAS_NUMBER(x))
#define sasmodels_erf(x) erf(SAS_NUMBER(x))
#define sasmodels_erfc(x) erfc(SAS_NUMBER(x))
#define sasmodels_exp(x) exp(SAS_NUMBER(x))
#define sasmodels_exp10(x) exp10(SAS_NUMBER(x))
#define sasmodels_exp2(x) exp2(SAS_NUMBER(x))
#define sasmodels_expm1(x) expm1(SAS_NUMBER(x))
#define sasmodels_fabs(x) fabs(SAS_NUMBER(x))
#define sasmodels_floor(x) floor(SAS_NUMBER(x))
#define sasmodels_ilogb(x) ilogb(SAS_NUMBER(x))
#define sasmodels_isfinite(x) isfinite(SAS_NUMBER(x))
#define sasmodels_isinf(x) isinf(SAS_NUMBER(x))
#define sasmodels_isnan(x) isnan(SAS_NUMBER(x))
#define sasmodels_lgamma(x) lgamma(SAS_NUMBER(x))
#define sasmodels_log(x) log(SAS_NUMBER(x))
#define sasmodels_log10(x) log10(SAS_NUMBER(x))
#define sasmodels_log1p(x) log1p(SAS_NUMBER(x))
#define sasmodels_log2(x) log2(SAS_NUMBER(x))
#define sasmodels_logb(x) logb(SAS_NUMBER(x))
#define sasmodels_rint(x) rint(SAS_NUMBER(x))
#define sasmodels_round(x) round(SAS_NUMBER(x))
#define sasmodels_rsqrt(x) rsqrt(SAS_NUMBER(x))
#define sasmodels_signbit(x) signbit(SAS_NUMBER(x))
#define sasmodels_sinh(x) sinh(SAS_NUMBER(x))
#define sasmodels_sqrt(x) sqrt(SAS_NUMBER(x))
#define sasmodels_tan(x) tan(SAS_NUMBER(x))
#define sasmodels_tanh(x) tanh(SAS_NUMBER(x))
#define sasmodels_tgamma(x) tgamma(SAS_NUMBER(x))
#define sasmodels_trunc(x) trunc(SAS_NUMBER(x))
#define sasmodels_atan2(x, y) atan2(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_copysign(x, y) copysign(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_fdim(x, y) fdim(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_fmax(x, y) fmax(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_fmin(x, y) fmin(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_fmod(x, y) fmod(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_hypot(x, y) hypot(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_nextafter(x, y) nextafter(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_remainder(x, y) remainder(SAS_NUMBER(x), SAS_NUMBER(y))
#define sasmodels_fma(x, y, z) fma(SAS_NUMBER(x), SAS_NUMBER(y), SAS_NUMBER(z))
#define sasmodels_frexp(x, exponent) frexp(SAS_NUMBER(x), exponent)
#define sasmodels_ldexp(x, exponent) ldexp(SAS_NUMBER(x), (int)(exponent))
#define sasmodels_scalbn(x, exponent) sasmodels_ldexp(x, exponent)
#define sasmodels_modf(x, whole) modf(SAS_NUMBER(x), whole)
#define sasmodels_nearbyint(x) sasmodels_rint(x)
#define sasmodels_lrint(x) ((long)sasmodels_rint(x))
#define sasmodels_lround(x) ((long)sasmodels_round(x))
#define sasmodels_abs(n) ((int)abs((int)(n)))
#define sasmodels_labs(n) ((long)abs((long)(n)))
#define sasmodels_assert(condition) ((void)0)

// OpenCL's own, which sasmodels leaves within a model's reach.
#define sasmodels_min(x, y) ((y) < (x) ? (y) : (x))
#define sasmodels_max(x, y) ((x) < (y) ? (y) : (x))
#define sasmodels_clamp(x, low, high) sasmodels_min(sasmodels_max(x, low), high)
#define sasmodels_sign(x) sign(SAS_NUMBER(x))
#define sasmodels_mad(x, y, z) sasmodels_fma(x, y, z)
#define sasmodels_sincos(x, cosine) sincos(SAS_NUMBER(x), cosine)

// On a CPU our sine and cosine are five times faster than OpenCL's. OpenCL's are used where the last digits may matter:
// for a sine near 1, as in sqrt(1 - s * s), and for a cosine near 0, as in 1 / c.
#if SAS_GROUP_SIZE == 1 && SAS_BITS == 64
static inline scalar sasmodels_sin(scalar x) {
    const scalar s = sine(x);
    return fabs(s) < 0.9999 ? s : sin(x);
}

static inline scalar sasmodels_cos(scalar x) {
    const scalar c = cosine(x);
    return fabs(c) > 0.01 ? c : cos(x);
}
#else
#define sasmodels_sin(x) sin(SAS_NUMBER(x))
#define sasmodels_cos(x) cos(SAS_NUMBER(x))
#endif

// OpenCL's pow is ten times slower than this on a CPU. Multiplying keeps small whole powers exact where they can be.
static inline sasmodels_double sasmodels_pow(scalar base, scalar exponent) {
    if (exponent != floor(exponent) || fabs(exponent) > 64) return power(base, exponent);
    scalar product = 1;
    for (int bits = (int)fabs(exponent); bits != 0; bits /= 2, base *= base) product *= bits % 2 ? base : 1;
    return exponent < 0 ? 1 / product : product;
}
#define sasmodels_pown(x, n) sasmodels_pow(x, (int)(n))
#define sasmodels_powr(x, y) sasmodels_pow(x, y)

#define sasmodels_M_PI SAS_NUMBER(PI)
#define sasmodels_M_PI_2 SAS_NUMBER(PI / 2)
#define sasmodels_M_PI_4 SAS_NUMBER(PI / 4)
#define sasmodels_M_PI_180 SAS_NUMBER(PI / 180)
#define sasmodels_M_4PI_3 SAS_NUMBER(4 * PI / 3)
#define sasmodels_M_1_PI SAS_NUMBER(1 / PI)
#define sasmodels_M_2_PI SAS_NUMBER(2 / PI)
#define sasmodels_M_2_SQRTPI SAS_NUMBER(1.1283791670955126)
#define sasmodels_M_E SAS_NUMBER(2.718281828459045)
#define sasmodels_M_LN2 SAS_NUMBER(0.6931471805599453)
#define sasmodels_M_LN10 SAS_NUMBER(2.302585092994046)
#define sasmodels_M_LOG2E SAS_NUMBER(1.4426950408889634)
#define sasmodels_M_LOG10E SAS_NUMBER(0.4342944819032518)
#define sasmodels_M_SQRT2 SAS_NUMBER(1.4142135623730951)
#define sasmodels_M_SQRT1_2 SAS_NUMBER(0.7071067811865476)
#define sasmodels_NAN SAS_NUMBER(NAN)
#define sasmodels_INFINITY SAS_NUMBER(INFINITY)
#define sasmodels_HUGE_VAL SAS_NUMBER(INFINITY)
#define sasmodels_DBL_EPSILON SAS_NUMBER(SCALAR_EPSILON)
#define sasmodels_FLT_EPSILON SAS_NUMBER(1.1920929e-7)
#define sasmodels_DBL_MAX SAS_NUMBER(SAS_LARGEST)
#define sasmodels_DBL_MIN SAS_NUMBER(SAS_SMALLEST)
#define sasmodels_FLT_MAX 3.40282347e38f
#define sasmodels_FLT_MIN 1.17549435e-38f
#define sasmodels_INT_MAX 2147483647
#define sasmodels_INT_MIN (-2147483647 - 1)
#define sasmodels_NULL 0

#if SAS_BITS == 64
#define SAS_LARGEST 1.7976931348623157e308
#define SAS_SMALLEST 2.2250738585072014e-308
#else
#define SAS_LARGEST sasmodels_FLT_MAX
#define SAS_SMALLEST sasmodels_FLT_MIN
#endif
