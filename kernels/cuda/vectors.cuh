// Vector types, and the means to apply a scalar function to each lane.

namespace opencl {

template <class T, int N>
struct Vector;
template <class T, int N>
struct Places;

template <class T>
constexpr ulong width = 1;
template <class T, int N>
constexpr ulong width<Vector<T, N>> = N;
template <class T>
constexpr ulong width<const T> = width<T>;
template <class T>
constexpr ulong width<volatile T> = width<T>;
template <class T>
constexpr ulong width<const volatile T> = width<T>;
template <class T>
constexpr int step_of = width<T> == 3 ? 4 : width<T>;

template <class T>
struct LaneOf : Identity<T> {};
template <class T, int N>
struct LaneOf<Vector<T, N>> : Identity<T> {};
template <class T>
struct LaneOf<const T> : LaneOf<T> {};
template <class T>
using Lane = typename LaneOf<T>::Type;

// N lanes of type T; one lane is a plain T.
template <class T, int N>
using Wide = Either<N == 1, T, Vector<T, N>>;

template <class T>
constexpr auto lane_of(const T& value, int i) {
    if constexpr (width<T> == 1) {
        return value;
    } else {
        return value[i];
    }
}

template <class... T>
constexpr int widest() {
    int result = 1;
    ((result = width<T> > 1 ? width<T> : result), ...);
    return result;
}

// A scalar argument stands for itself in every lane.
template <class Function, class... T>
    requires((width<T> == 1 || width<T> == widest<T...>()) && ...)
constexpr auto lanewise(Function function, T... arguments) {
    if constexpr (widest<T...>() == 1) {
        return function(arguments...);
    } else {
        Vector<decltype(function(lane_of(arguments, 0)...)), widest<T...>()> result{};
#pragma unroll
        for (int i = 0; i < widest<T...>(); ++i) result[i] = function(lane_of(arguments, i)...);
        return result;
    }
}

template <class T, int N>
struct Components {
    T x, y, z, w, rest[N - 4];
};
template <class T>
struct Components<T, 2> {
    T x, y;
};
template <class T>
struct Components<T, 3> {
    T x, y, z;
};
template <class T>
struct Components<T, 4> {
    T x, y, z, w;
};

#define CLPROG_VECTOR_OPERATOR(op, right)                                                                 \
    friend constexpr Vector operator op(Vector left, Vector other) {                                      \
        return lanewise([](T a, T b) { return T(a op(right)); }, left, other);                            \
    }                                                                                                     \
    friend constexpr Vector& operator op##=(Vector & left, Vector other) { return left = left op other; } \
    friend Vector operator op##=(volatile Vector& left, Vector other) { return left = left op other; }

// True is -1, in an integer as wide as the lane.
#define CLPROG_VECTOR_COMPARISON(op)                                                           \
    friend constexpr Mask operator op(Vector left, Vector right) {                             \
        return lanewise([](T a, T b) { return SignedLike<T>(a op b ? -1 : 0); }, left, right); \
    }

// There is no conversion to bool, so a vector as the condition of `?:` is a build error.
template <class T, int N>
struct alignas(sizeof(T) * (N == 3 ? 4 : N)) Vector : Components<T, N> {
    using Mask = Vector<SignedLike<T>, N>;

    Vector() = default;

    template <Number Scalar>
    constexpr Vector(Scalar value) : Components<T, N>{} {
#pragma unroll
        for (int i = 0; i < N; ++i) (*this)[i] = T(value);
    }

    template <class... Parts>
        requires(sizeof...(Parts) > 1 && (width<Parts> + ...) == N)
    constexpr Vector(Parts... parts) : Components<T, N>{} {
        int next = 0;
        (place(parts, next), ...);
    }

    // C copies a volatile vector like any other. As templates, these leave the type trivial.
    template <class Same>
        requires is_same<Same, Vector>
    Vector(const volatile Same& other) {
#pragma unroll
        for (int i = 0; i < N; ++i) (*this)[i] = other[i];
    }
    template <class = void>
    Vector operator=(Vector other) volatile {
#pragma unroll
        for (int i = 0; i < N; ++i) (*this)[i] = other[i];
        return other;
    }

    constexpr T& operator[](int i) {
        if constexpr (N > 4) {
            if (i >= 4) return this->rest[i - 4];
        }
        if constexpr (N > 3) {
            if (i == 3) return this->w;
        }
        if constexpr (N > 2) {
            if (i == 2) return this->z;
        }
        return i == 1 ? this->y : this->x;
    }
    constexpr const T& operator[](int i) const { return const_cast<Vector&>(*this)[i]; }
    volatile T& operator[](int i) const volatile { return const_cast<Vector&>(*this)[i]; }

    template <int I>
        requires(I < N)
    constexpr T& lane() {
        return (*this)[I];
    }
    template <int I>
        requires(I < N)
    constexpr const T& lane() const {
        return (*this)[I];
    }

    template <int I>
        requires(I < N)
    volatile T& lane() const volatile {
        return (*this)[I];
    }

    // To assign to several components.
    Places<T, N> places() { return Places<T, N>::of(*this); }
    Places<volatile T, N> places() volatile { return Places<volatile T, N>::of(*this); }

    // These return constants, so that an assignment that the translator has missed is a build error.
    template <int... I>
        requires((I < N) && ...)
    constexpr const Vector<T, sizeof...(I)> lanes() const {
        return {(*this)[I]...};
    }
    using Halved = const Wide<T, (N + 1) / 2>;
    constexpr Halved lo() const { return half_of(0, 1); }
    constexpr Halved hi() const { return half_of((N + 1) / 2, 1); }
    constexpr Halved even() const { return half_of(0, 2); }
    constexpr Halved odd() const { return half_of(1, 2); }

    template <int... I>
    auto lanes() const volatile {
        return Vector(*this).template lanes<I...>();
    }
    Halved lo() const volatile { return Vector(*this).lo(); }
    Halved hi() const volatile { return Vector(*this).hi(); }
    Halved even() const volatile { return Vector(*this).even(); }
    Halved odd() const volatile { return Vector(*this).odd(); }
    Vector operator+() const volatile { return *this; }
    Vector operator-() const volatile { return -Vector(*this); }
    Vector operator~() const volatile { return ~Vector(*this); }
    Mask operator!() const volatile { return !Vector(*this); }

    CLPROG_VECTOR_OPERATOR(+, b)
    CLPROG_VECTOR_OPERATOR(-, b)
    CLPROG_VECTOR_OPERATOR(*, b)
    CLPROG_VECTOR_OPERATOR(/, b)
    CLPROG_VECTOR_OPERATOR(%, b)
    CLPROG_VECTOR_OPERATOR(&, b)
    CLPROG_VECTOR_OPERATOR(|, b)
    CLPROG_VECTOR_OPERATOR(^, b)
    CLPROG_VECTOR_OPERATOR(<<, b & (8 * sizeof(T) - 1))
    CLPROG_VECTOR_OPERATOR(>>, b & (8 * sizeof(T) - 1))
    CLPROG_VECTOR_COMPARISON(==)
    CLPROG_VECTOR_COMPARISON(!=)
    CLPROG_VECTOR_COMPARISON(<)
    CLPROG_VECTOR_COMPARISON(>)
    CLPROG_VECTOR_COMPARISON(<=)
    CLPROG_VECTOR_COMPARISON(>=)
    CLPROG_VECTOR_COMPARISON(&&)
    CLPROG_VECTOR_COMPARISON(||)

    constexpr Vector operator+() const { return *this; }
    constexpr Vector operator-() const {
        return lanewise([](T a) { return T(-a); }, *this);
    }
    constexpr Vector operator~() const {
        return lanewise([](T a) { return T(~a); }, *this);
    }
    constexpr Mask operator!() const { return *this == 0; }
    constexpr Vector& operator++() { return *this += 1; }
    constexpr Vector& operator--() { return *this -= 1; }
    constexpr Vector operator++(int) { return ++*this - 1; }
    constexpr Vector operator--(int) { return --*this + 1; }

private:
    template <class Part>
    constexpr void place(Part part, int& next) {
#pragma unroll
        for (int i = 0; i < int(width<Part>); ++i) (*this)[next++] = T(lane_of(part, i));
    }

    constexpr Halved half_of(int first, int stride) const {
        if constexpr (N == 2) {
            return (*this)[first];
        } else {
            Vector<T, (N + 1) / 2> result{};
#pragma unroll
            for (int i = 0; i < (N + 1) / 2; ++i) result[i] = (*this)[first + i * stride];
            return result;
        }
    }
};

// `(int4)x` is translated to `(int4)(CastOperand<int4>)x`, since a cast of `true` to a vector gives -1 in each lane.
template <class V>
struct CastOperand : V {
    template <class T>
        requires(!is_among<T, bool> && requires(const T& value) { V(value); })
    constexpr CastOperand(const T& value) : V(value) {}
    constexpr CastOperand(bool value) : V(value ? -1 : 0) {}
};

#define CLPROG_VECTOR_TYPES(name, T) \
    using name##2 = Vector<T, 2>;    \
    using name##3 = Vector<T, 3>;    \
    using name##4 = Vector<T, 4>;    \
    using name##8 = Vector<T, 8>;    \
    using name##16 = Vector<T, 16>;
CLPROG_VECTOR_TYPES(char, signed char)
CLPROG_VECTOR_TYPES(uchar, uchar)
CLPROG_VECTOR_TYPES(short, short)
CLPROG_VECTOR_TYPES(ushort, ushort)
CLPROG_VECTOR_TYPES(int, int)
CLPROG_VECTOR_TYPES(uint, uint)
CLPROG_VECTOR_TYPES(long, long)
CLPROG_VECTOR_TYPES(ulong, ulong)
CLPROG_VECTOR_TYPES(half, half)
CLPROG_VECTOR_TYPES(float, float)
CLPROG_VECTOR_TYPES(double, double)

// The type to which a built-in function brings mixed arguments.
template <class First, class... Rest>
struct CommonOf : Identity<First> {};
template <class A, class B, class... Rest>
struct CommonOf<A, B, Rest...> : CommonOf<Either<is_same<A, B>, A, decltype(A() + B())>, Rest...> {};
template <class... T>
using Common = typename CommonOf<T...>::Type;

// The host learns what a typedef means from the lowered name of describe<kind_of<T>(), width<T>, size_of<T>()>.
template <ulong Kind, ulong Width, ulong Size>
__global__ void describe() {}

template <class T>
constexpr ulong size_of() {
    if constexpr (requires { sizeof(T); }) {
        return sizeof(T);
    } else {
        return 1;
    }
}

template <class T>
constexpr ulong kind_of() {
    enum { Signed, Unsigned, Float, Struct, Void };
    if constexpr (is_among<T, void> || !requires { sizeof(T); }) {
        return Void;
    } else if constexpr (__is_enum(T)) {
        return kind_of<__underlying_type(T)>();
    } else if constexpr (Integer<Lane<T>>) {
        return is_signed<Lane<T>> ? Signed : Unsigned;
    } else {
        return Floating<Lane<T>> ? Float : Struct;
    }
}

}  // namespace opencl
