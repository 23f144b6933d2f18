// The number types that models are written in.
//
// SAS_BITS (32 or 64) sets the precision and SAS_LANES the vector width. A `scalar` is one number. A `real` holds one
// number for each lane, so it takes no `if`: choose with `condition ? a : b`, which works lane by lane.
// Single-precision programs are built with -cl-single-precision-constant, so literals need no suffix.

#define SAS_PASTE(a, b) a##b
#define SAS_JOIN(a, b) SAS_PASTE(a, b)

#if SAS_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SAS_SCALAR double
#define SAS_INTEGER long
#define SCALAR_EPSILON 2.220446049250313e-16
#define SCALAR_TINY 1e-300
#else
#define SAS_SCALAR float
#define SAS_INTEGER int
#define SCALAR_EPSILON 1.1920929e-7
#define SCALAR_TINY 1e-35
#endif

#if SAS_LANES == 1
#define SAS_WIDE(type) type
#define all_lanes(condition) (condition)
#define any_lane(condition) (condition)
#else
#define SAS_WIDE(type) SAS_JOIN(type, SAS_LANES)
// PoCL's all and any test the lanes pair by pair; Clang's reductions become one instruction.
#if defined(__clang__) && __clang_major__ >= 14 && (defined(__x86_64__) || defined(__aarch64__))
#define all_lanes(condition) (__builtin_reduce_and(condition) != 0)
#define any_lane(condition) (__builtin_reduce_or(condition) != 0)
#else
#define all_lanes(condition) all(condition)
#define any_lane(condition) any(condition)
#endif
#endif

typedef SAS_SCALAR scalar;
typedef SAS_WIDE(SAS_SCALAR) real;
typedef SAS_WIDE(SAS_INTEGER) mask;  // what comparing two reals gives

#define PI 3.14159265358979323846

// Macros, so that they serve scalars and reals alike.
#define square(x) ((x) * (x))
#define cube(x) ((x) * (x) * (x))

static inline scalar largest_lane(real x) {
#if SAS_LANES == 1
    return x;
#else
    scalar lanes[SAS_LANES];
    SAS_WIDE(vstore)(x, 0, lanes);
    scalar largest = lanes[0];
    for (int lane = 1; lane < SAS_LANES; ++lane) largest = lanes[lane] > largest ? lanes[lane] : largest;
    return largest;
#endif
}
