// Writing several components of a vector at once, and choosing them at run time.

namespace opencl {

#define CLPROG_PLACES_OPERATOR(op) \
    Value operator op##=(Value other) const { return *this = +*this op other; }

// The addresses of N components. `v.lo.yx = w` is translated to `v.places().lo().lanes<1, 0>() = w`.
template <class T, int N>
struct Places {
    using Value = Wide<decltype(any_pointer(T())), N>;
    static constexpr int half_width = (N + 1) / 2;

    T* at[2 * half_width];

    template <class V>
    static Places of(V& vector) {
        Places places;
#pragma unroll
        for (int i = 0; i < N; ++i) places.at[i] = &vector[i];
        if constexpr (N == 3) places.at[3] = places.at[2] + 1;  // the padding, which `hi` and `odd` include
        return places;
    }

    template <int... I>
        requires((I < N) && ...)
    Places<T, sizeof...(I)> lanes() const {
        return {{at[I]...}};
    }
    template <int I>
    Places<T, 1> lane() const {
        return lanes<I>();
    }
    auto lo() const { return half_of(0, 1); }
    auto hi() const { return half_of(half_width, 1); }
    auto even() const { return half_of(0, 2); }
    auto odd() const { return half_of(1, 2); }

    Value operator+() const {
        if constexpr (N == 1) {
            return *at[0];
        } else {
            Value value;
#pragma unroll
            for (int i = 0; i < N; ++i) value[i] = *at[i];
            return value;
        }
    }

    Value operator=(Value value) const {
#pragma unroll
        for (int i = 0; i < N; ++i) *at[i] = lane_of(value, i);
        return value;
    }
    CLPROG_PLACES_OPERATOR(+)
    CLPROG_PLACES_OPERATOR(-)
    CLPROG_PLACES_OPERATOR(*)
    CLPROG_PLACES_OPERATOR(/)
    CLPROG_PLACES_OPERATOR(%)
    CLPROG_PLACES_OPERATOR(&)
    CLPROG_PLACES_OPERATOR(|)
    CLPROG_PLACES_OPERATOR(^)
    CLPROG_PLACES_OPERATOR(<<)
    CLPROG_PLACES_OPERATOR(>>)

    Places<T, half_width> half_of(int first, int stride) const {
        Places<T, half_width> half;
#pragma unroll
        for (int i = 0; i < half_width; ++i) half.at[i] = at[first + i * stride];
        return half;
    }
};

// Selects by comparisons, since a variable index would move the vector from registers to memory.
template <class T, int N>
T component(Vector<T, N> vector, ulong index) {
    T result = vector[0];
#pragma unroll
    for (int i = 1; i < N; ++i) result = index % N == i ? vector[i] : result;
    return result;
}

template <class T, int N, Integer Index, int Width>
    requires(N != 3 && Width != 3)
Vector<T, Width> shuffle(Vector<T, N> vector, Vector<Index, Width> mask) {
    return lanewise([=](Index index) { return component(vector, index); }, mask);
}

template <class T, int N, Integer Index, int Width>
    requires(N != 3 && Width != 3)
Vector<T, Width> shuffle2(Vector<T, N> first, Vector<T, N> second, Vector<Index, Width> mask) {
    return lanewise([=](Index index) { return component((index & N) == 0 ? first : second, index); }, mask);
}

}  // namespace opencl
