// OpenCL C's math, common, relational and geometric functions.
//
// Each is written for float and double. A template beside it takes the rest: vectors, halves and mixed arguments.

namespace opencl {

template <class... T>
using Real = Either<Floating<Lane<Common<T...>>>, Common<T...>, double>;

// The type in which one lane is computed.
template <class T>
using Working = Either<is_same<Lane<T>, half>, float, Lane<T>>;

template <class Function, class... T>
Real<T...> real_lanewise(Function function, T... arguments) {
    using Result = Real<T...>;
    return lanewise([=](auto... x) { return Lane<Result>(function(Working<Result>(x)...)); }, Result(arguments)...);
}

#define CLPROG_WIDEN(name, arity)                                                 \
    template <class... T>                                                         \
        requires(sizeof...(T) == arity && (Number<Lane<T>> && ...))               \
    auto name(T... arguments) {                                                   \
        return real_lanewise([](auto... x) { return name(x...); }, arguments...); \
    }

#define CLPROG_UNARY(name, in_float, in_double)        \
    inline float name(float x) { return in_float; }    \
    inline double name(double x) { return in_double; } \
    CLPROG_WIDEN(name, 1)
#define CLPROG_BINARY(name, in_float, in_double)                 \
    inline float name(float x, float y) { return in_float; }     \
    inline double name(double x, double y) { return in_double; } \
    CLPROG_WIDEN(name, 2)
#define CLPROG_TERNARY(name, in_float, in_double)                          \
    inline float name(float x, float y, float z) { return in_float; }      \
    inline double name(double x, double y, double z) { return in_double; } \
    CLPROG_WIDEN(name, 3)

#define CLPROG_CUDA_UNARY(name) CLPROG_UNARY(name, ::name##f(x), ::name(x))
#define CLPROG_CUDA_BINARY(name) CLPROG_BINARY(name, ::name##f(x, y), ::name(x, y))
#define CLPROG_UNARY_FORMULA(name, formula) CLPROG_UNARY(name, formula, formula)
#define CLPROG_BINARY_FORMULA(name, formula) CLPROG_BINARY(name, formula, formula)
#define CLPROG_TERNARY_FORMULA(name, formula) CLPROG_TERNARY(name, formula, formula)

CLPROG_CUDA_UNARY(acos)
CLPROG_CUDA_UNARY(acosh)
CLPROG_CUDA_UNARY(asin)
CLPROG_CUDA_UNARY(asinh)
CLPROG_CUDA_UNARY(atan)
CLPROG_CUDA_UNARY(atanh)
CLPROG_CUDA_UNARY(cbrt)
CLPROG_CUDA_UNARY(ceil)
CLPROG_CUDA_UNARY(cos)
CLPROG_CUDA_UNARY(cosh)
CLPROG_CUDA_UNARY(cospi)
CLPROG_CUDA_UNARY(erf)
CLPROG_CUDA_UNARY(erfc)
CLPROG_CUDA_UNARY(exp)
CLPROG_CUDA_UNARY(exp10)
CLPROG_CUDA_UNARY(exp2)
CLPROG_CUDA_UNARY(expm1)
CLPROG_CUDA_UNARY(fabs)
CLPROG_CUDA_UNARY(floor)
CLPROG_CUDA_UNARY(lgamma)
CLPROG_CUDA_UNARY(log)
CLPROG_CUDA_UNARY(log10)
CLPROG_CUDA_UNARY(log1p)
CLPROG_CUDA_UNARY(log2)
CLPROG_CUDA_UNARY(logb)
CLPROG_CUDA_UNARY(rint)
CLPROG_CUDA_UNARY(round)
CLPROG_CUDA_UNARY(rsqrt)
CLPROG_CUDA_UNARY(sin)
CLPROG_CUDA_UNARY(sinh)
CLPROG_CUDA_UNARY(sinpi)
CLPROG_CUDA_UNARY(sqrt)
CLPROG_CUDA_UNARY(tan)
CLPROG_CUDA_UNARY(tanh)
CLPROG_CUDA_UNARY(tgamma)
CLPROG_CUDA_UNARY(trunc)
CLPROG_CUDA_BINARY(atan2)
CLPROG_CUDA_BINARY(copysign)
CLPROG_CUDA_BINARY(fdim)
CLPROG_CUDA_BINARY(fmax)
CLPROG_CUDA_BINARY(fmin)
CLPROG_CUDA_BINARY(fmod)
CLPROG_CUDA_BINARY(hypot)
CLPROG_CUDA_BINARY(nextafter)
CLPROG_CUDA_BINARY(pow)
CLPROG_CUDA_BINARY(remainder)
CLPROG_TERNARY(fma, ::fmaf(x, y, z), ::fma(x, y, z))

// The neighbour in float would round back to the same half.
template <int N>
void nextafter(Vector<half, N>, Vector<half, N>) = delete;
void nextafter(half, half) = delete;

template <class T>
T nonnegative_power(T x, T y) {
    const bool is_undefined = !(x >= 0) || y != y || (y == 0 && (x == 0 || ::isinf(x))) || (x == 1 && ::isinf(y));
    return is_undefined ? T(not_a_number) : pow(fabs(x), y);
}

template <class T>
T smooth_ramp(T t) {
    t = fmin(fmax(t, T(0)), T(1));
    return t * t * (3 - 2 * t);
}

#define CLPROG_PI decltype(x)(3.14159265358979323846)
CLPROG_UNARY_FORMULA(acospi, acos(x) / CLPROG_PI)
CLPROG_UNARY_FORMULA(asinpi, asin(x) / CLPROG_PI)
CLPROG_UNARY_FORMULA(atanpi, atan(x) / CLPROG_PI)
CLPROG_UNARY_FORMULA(tanpi, sinpi(x) / cospi(x))
CLPROG_UNARY_FORMULA(degrees, (180 / CLPROG_PI) * x)
CLPROG_UNARY_FORMULA(radians, (CLPROG_PI / 180) * x)
CLPROG_UNARY_FORMULA(sign, x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0)
CLPROG_BINARY_FORMULA(atan2pi, atan2(x, y) / CLPROG_PI)
CLPROG_BINARY_FORMULA(maxmag, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))
CLPROG_BINARY_FORMULA(minmag, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))
CLPROG_BINARY_FORMULA(powr, nonnegative_power(x, y))
CLPROG_BINARY_FORMULA(step, y < x ? 0 : 1)
CLPROG_TERNARY_FORMULA(mad, fma(x, y, z))
CLPROG_TERNARY_FORMULA(mix, x + (y - x) * z)
CLPROG_TERNARY_FORMULA(smoothstep, smooth_ramp((z - x) / (y - x)))

// The half_ functions must reduce large arguments, which the hardware's own do not.
#define CLPROG_FAST_UNARY(name, in_hardware, exact) \
    CLPROG_UNARY(native_##name, in_hardware, exact) \
    CLPROG_UNARY_FORMULA(half_##name, exact)
CLPROG_FAST_UNARY(cos, __cosf(x), cos(x))
CLPROG_FAST_UNARY(exp, __expf(x), exp(x))
CLPROG_FAST_UNARY(exp10, __exp10f(x), exp10(x))
CLPROG_FAST_UNARY(exp2, exp2(x), exp2(x))
CLPROG_FAST_UNARY(log, __logf(x), log(x))
CLPROG_FAST_UNARY(log10, __log10f(x), log10(x))
CLPROG_FAST_UNARY(log2, __log2f(x), log2(x))
CLPROG_FAST_UNARY(recip, __fdividef(1, x), 1 / x)
CLPROG_FAST_UNARY(rsqrt, rsqrt(x), rsqrt(x))
CLPROG_FAST_UNARY(sin, __sinf(x), sin(x))
CLPROG_FAST_UNARY(sqrt, sqrt(x), sqrt(x))
CLPROG_FAST_UNARY(tan, __tanf(x), tan(x))
CLPROG_BINARY(native_divide, __fdividef(x, y), x / y)
CLPROG_BINARY(native_powr, __powf(x, y), powr(x, y))
CLPROG_BINARY_FORMULA(half_divide, x / y)
CLPROG_BINARY_FORMULA(half_powr, powr(x, y))

// Functions of a real and an integer.

template <class T>
T integer_power(T x, int n) {
    // Repeated squaring stays within OpenCL's 16 ulp up to here.
    if (n >= 0 && n <= 16) {
        T result = 1;
        for (; n > 0; n /= 2, x *= x) result *= n % 2 != 0 ? x : 1;
        return result;
    }
    return copysign(pow(fabs(x), T(n)), n % 2 != 0 ? x : 1);
}

template <class T>
T integer_root(T x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0)) return not_a_number;
    T root = pow(fabs(double(x)), 1.0 / n);
    // 1.0 / n is inexact, and one Newton step corrects for that.
    const T ratio = fabs(x) / integer_power(root, n);
    if (ratio > T(0.5) && ratio < 2) root += root * (ratio - 1) / n;
    return copysign(root, n % 2 != 0 ? x : 1);
}

#define CLPROG_WITH_INTEGER(name, function)                                                                           \
    template <class T, class N>                                                                                       \
    Real<T> name(T value, N count) {                                                                                  \
        return lanewise([](auto x, int n) { return Lane<Real<T>>(function(Working<Real<T>>(x), n)); }, value, count); \
    }
CLPROG_WITH_INTEGER(pown, integer_power)
CLPROG_WITH_INTEGER(rootn, integer_root)
CLPROG_WITH_INTEGER(ldexp, ::ldexp)

template <class T>
auto ilogb(T value) {
    return lanewise([](Working<T> x) { return ::ilogb(x); }, value);
}

// Functions with a second result, which goes through a pointer.

template <class T, class Second, class Function>
T with_second_result(T value, Second* second, Function function) {
    if constexpr (width<T> == 1) {
        Working<Second> result;
        const T first = function(Working<T>(value), &result);
        *second = result;
        return first;
    } else {
#pragma unroll
        for (int i = 0; i < int(width<T>); ++i) value[i] = with_second_result(value[i], &(*second)[i], function);
        return value;
    }
}

template <class T>
T sincos(Type<T> angle, T* cosine) {
    return with_second_result(angle, cosine, [](auto x, auto* second) {
        if constexpr (sizeof x == 4) {
            ::sincosf(x, &x, second);
        } else {
            ::sincos(x, &x, second);
        }
        return x;
    });
}

template <class T>
T modf(Type<T> value, T* whole) {
    return with_second_result(value, whole, [](auto x, auto* second) { return ::modf(x, second); });
}

template <class T>
T frexp(T value, Wide<int, width<T>>* exponent) {
    return with_second_result(value, exponent, [](auto x, int* second) { return ::frexp(x, second); });
}

template <class T>
T lgamma_r(T value, Wide<int, width<T>>* sign_of_gamma) {
    return with_second_result(value, sign_of_gamma, [](auto x, int* second) {
        *second = x > 0 ? 1 : int(sign(sinpi(x)));
        return lgamma(x);
    });
}

template <class T>
T fract(Type<T> value, T* whole) {
    return with_second_result(value, whole, [](auto x, auto* second) {
        constexpr Working<T> below_one = 1 - (sizeof(Lane<T>) == 2   ? 0x1p-11
                                              : sizeof(Lane<T>) == 4 ? 0x1p-24
                                                                     : 0x1p-53);
        *second = floor(x);
        return x != x ? x : ::isinf(x) ? 1 / x : fmin(x - *second, below_one);
    });
}

// Relational functions: true is 1 for a scalar and -1 in a vector.

template <class Test, class... T>
auto test_lanes(Test test, T... arguments) {
    using Operand = Real<T...>;
    using Truth = Either<width<Operand> == 1, int, SignedLike<Lane<Operand>>>;
    return lanewise([=](auto... x) { return Truth(test(Working<Operand>(x)...) ? (width<Operand> == 1 ? 1 : -1) : 0); },
                    Operand(arguments)...);
}

#define CLPROG_UNARY_TEST(name, condition)                          \
    template <class T>                                              \
    auto name(T value) {                                            \
        return test_lanes([](auto x) { return condition; }, value); \
    }
#define CLPROG_BINARY_TEST(name, condition)                                \
    template <class A, class B>                                            \
    auto name(A a, B b) {                                                  \
        return test_lanes([](auto x, auto y) { return condition; }, a, b); \
    }
template <class T>
constexpr Working<T> smallest_normal = sizeof(Lane<T>) == 2   ? 0x1p-14
                                       : sizeof(Lane<T>) == 4 ? 0x1p-126
                                                              : 0x1p-1022;

CLPROG_UNARY_TEST(isfinite, ::isfinite(x))
CLPROG_UNARY_TEST(isinf, ::isinf(x))
CLPROG_UNARY_TEST(isnan, ::isnan(x))
CLPROG_UNARY_TEST(isnormal, ::isfinite(x) && fabs(x) >= smallest_normal<T>)
CLPROG_UNARY_TEST(signbit, ::signbit(x))
CLPROG_BINARY_TEST(isequal, x == y)
CLPROG_BINARY_TEST(isnotequal, x != y)
CLPROG_BINARY_TEST(isgreater, x > y)
CLPROG_BINARY_TEST(isgreaterequal, x >= y)
CLPROG_BINARY_TEST(isless, x < y)
CLPROG_BINARY_TEST(islessequal, x <= y)
CLPROG_BINARY_TEST(islessgreater, (x < y) || (x > y))
CLPROG_BINARY_TEST(isordered, x == x && y == y)
CLPROG_BINARY_TEST(isunordered, x != x || y != y)

// Geometric functions.

template <class A, class B>
Lane<Real<A, B>> dot(A a, B b) {
    const Real<A, B> products = a * b;
    auto sum = lane_of(products, 0);
#pragma unroll
    for (int i = 1; i < int(width<Real<A, B>>); ++i) sum += lane_of(products, i);
    return sum;
}

template <class T, int N>
    requires(N == 3 || N == 4)
Vector<T, N> cross(Vector<T, N> a, Vector<T, N> b) {
    Vector<T, N> result = 0;
    result.x = a.y * b.z - a.z * b.y;
    result.y = a.z * b.x - a.x * b.z;
    result.z = a.x * b.y - a.y * b.x;
    return result;
}

template <class T>
Lane<T> fast_length(T v) {
    return sqrt(dot(v, v));
}

template <class T>
Lane<T> length(T v) {
    const Lane<T> squared = dot(v, v);
    if (isnormal(squared)) return sqrt(squared);
    Lane<T> result = 0;  // the square has overflowed or underflowed
    for (int i = 0; i < int(width<T>); ++i) result = hypot(result, lane_of(v, i));
    return result;
}

template <class T>
T normalize(T v) {
    const Lane<T> norm = length(v);
    return norm == 0 ? v : v / norm;
}

template <class T>
T fast_normalize(T v) {
    const Lane<T> squared = dot(v, v);
    return squared == 0 ? v : v * rsqrt(squared);
}

template <class A, class B>
auto distance(A a, B b) {
    return length(a - b);
}

template <class A, class B>
auto fast_distance(A a, B b) {
    return fast_length(a - b);
}

}  // namespace opencl
