// The templates behind as_TYPE, convert_TYPE, vloadN and vstoreN.

namespace opencl {

// A comparison is a bool in C++ and an int in OpenCL C.
template <class To, class From, class Source = Either<is_same<From, bool>, int, From>>
    requires(sizeof(To) == sizeof(Source))
To reinterpret(From value) {
    return same_bits<To, Source>(value);
}

enum class Rounding { none, rte, rtz, rtp, rtn };

template <class To, class From>
To saturate(From x) {
    if constexpr (Floating<From>) {
        return x != x ? 0 : x <= From(lowest<To>) ? lowest<To> : x >= From(highest<To>) ? highest<To> : To(x);
    } else {
        if (is_signed<From> && long(x) < 0) return long(x) < long(lowest<To>) ? lowest<To> : To(x);
        return ulong(x) > ulong(highest<To>) ? highest<To> : To(x);
    }
}

template <class To, bool Saturates, Rounding Mode, class From>
To convert_lane(From x) {
    if constexpr (Floating<From> && Integer<To>) {
        if constexpr (Mode == Rounding::rte) x = rint(x);
        if constexpr (Mode == Rounding::rtp) x = ceil(x);
        if constexpr (Mode == Rounding::rtn) x = floor(x);
    }
    if constexpr (Saturates) {
        return saturate<To>(x);
    } else {
        return To(x);
    }
}

// Conversion to a real rounds to nearest only.
template <class To, bool Saturates, Rounding Mode, class From>
    requires(width<To> == width<From> && (Integer<Lane<To>> || (!Saturates && Mode <= Rounding::rte)))
To convert(From value) {
    return lanewise([](Working<From> x) { return convert_lane<Lane<To>, Saturates, Mode>(x); }, value);
}

template <int N, class T>
Vector<T, N> vload(size_t offset, const T* from) {
    Vector<T, N> result;
#pragma unroll
    for (int i = 0; i < N; ++i) result[i] = from[offset * N + i];
    return result;
}

template <int N, class T>
void vstore(Type<Vector<T, N>> value, size_t offset, T* to) {
#pragma unroll
    for (int i = 0; i < N; ++i) to[offset * N + i] = value[i];
}

template <int N>
Wide<float, N> vload_half(size_t offset, const half* from) {
    if constexpr (N == 1) {
        return from[offset];
    } else {
        return lanewise([](float x) { return x; }, vload<N>(offset, from));
    }
}

template <int N, class T>
    requires(width<T> == N)
void vstore_half(T value, size_t offset, half* to) {
#pragma unroll
    for (int i = 0; i < N; ++i) to[offset * N + i] = lane_of(value, i);
}

}  // namespace opencl
