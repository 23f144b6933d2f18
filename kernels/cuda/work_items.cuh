// Work-item functions, barriers, copies by a work-group, local arguments, atomics and printf.

namespace opencl {

#define CLPROG_ALONG(extent, beyond) (axis == 0 ? extent.x : axis == 1 ? extent.y : axis == 2 ? extent.z : beyond)

inline size_t get_local_id(uint axis) { return CLPROG_ALONG(threadIdx, 0); }
inline size_t get_local_size(uint axis) { return CLPROG_ALONG(blockDim, 1); }
inline size_t get_group_id(uint axis) { return CLPROG_ALONG(blockIdx, 0); }
inline size_t get_num_groups(uint axis) { return CLPROG_ALONG(gridDim, 1); }
inline size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }

#ifdef CLPROG_GRID_OFFSET
// The last parameter of each entry point. Other functions find it in shared memory.
struct GridOffset {
    size_t along[3];

    static GridOffset& published() {
        __shared__ GridOffset offset;
        return offset;
    }
    void publish() const {
        if (threadIdx.x + threadIdx.y + threadIdx.z == 0) published() = *this;
        __syncthreads();
    }
};
inline size_t get_global_offset(uint axis) { return axis < 3 ? GridOffset::published().along[axis] : 0; }
#else
inline size_t get_global_offset(uint) { return 0; }
#endif

inline size_t get_global_id(uint axis) {
    return get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}

using cl_mem_fence_flags = uint;

inline void barrier(cl_mem_fence_flags) { __syncthreads(); }

inline void mem_fence(cl_mem_fence_flags flags) {
    constexpr cl_mem_fence_flags global_fence = 2;
    if (flags & global_fence) {
        __threadfence();
    } else {
        __threadfence_block();
    }
}
inline void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
inline void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

// The work-items do the copy together and at once, so waiting for it is only a barrier.
using event_t = int;

template <class T>
event_t copy_by_work_group(T* to, size_t to_stride, const T* from, size_t from_stride, size_t count, event_t event) {
    const size_t first = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    for (size_t i = first; i < count; i += blockDim.x * blockDim.y * blockDim.z)
        to[i * to_stride] = from[i * from_stride];
    return event;
}

template <class T>
event_t async_work_group_copy(T* to, const Type<T>* from, size_t count, event_t event) {
    return copy_by_work_group(to, 1, from, 1, count, event);
}

// The stride applies to whichever array is in global memory.
template <class T>
event_t async_work_group_strided_copy(T* to, const Type<T>* from, size_t count, size_t stride, event_t event) {
    const bool gathers = __isShared((const void*)to);
    return copy_by_work_group(to, gathers ? 1 : stride, from, gathers ? stride : 1, count, event);
}

inline void wait_group_events(int, event_t*) { __syncthreads(); }
inline void prefetch(const volatile void*, size_t) {}

// What the host passes for a __local pointer.
struct LocalArgument {
    uint offset;

    template <class T>
    operator T*() const {
        extern __shared__ __align__(128) uchar local_arguments[];
        return reinterpret_cast<T*>(local_arguments + offset);
    }
};

// CUDA has most atomics for unsigned 64-bit words only; the bits are the same except in min and max.
template <class T>
using AtomicBits = Either<sizeof(T) == 4, uint, unsigned long long>;
template <class T>
using AtomicNumber = Either<is_signed<T>, Either<sizeof(T) == 4, int, long long>, AtomicBits<T>>;
template <class T>
concept AtomicInteger = Integer<T> && sizeof(T) >= 4;

#define CLPROG_ATOMIC(name, Word, function, ...)                          \
    template <AtomicInteger T>                                            \
    T name(volatile T* target, Type<T> value) {                           \
        return T(function((Word<T>*)target, __VA_ARGS__ Word<T>(value))); \
    }
#define CLPROG_ATOMICS(prefix)                                                                      \
    CLPROG_ATOMIC(prefix##add, AtomicBits, atomicAdd)                                               \
    CLPROG_ATOMIC(prefix##sub, AtomicBits, atomicAdd, 0 -)                                          \
    CLPROG_ATOMIC(prefix##xchg, AtomicBits, atomicExch)                                             \
    CLPROG_ATOMIC(prefix##and, AtomicBits, atomicAnd)                                               \
    CLPROG_ATOMIC(prefix## or, AtomicBits, atomicOr)                                                \
    CLPROG_ATOMIC(prefix## xor, AtomicBits, atomicXor)                                              \
    CLPROG_ATOMIC(prefix##min, AtomicNumber, atomicMin)                                             \
    CLPROG_ATOMIC(prefix##max, AtomicNumber, atomicMax)                                             \
    template <AtomicInteger T>                                                                      \
    T prefix##inc(volatile T* target) {                                                             \
        return prefix##add(target, 1);                                                              \
    }                                                                                               \
    template <AtomicInteger T>                                                                      \
    T prefix##dec(volatile T* target) {                                                             \
        return prefix##sub(target, 1);                                                              \
    }                                                                                               \
    template <AtomicInteger T>                                                                      \
    T prefix##cmpxchg(volatile T* target, Type<T> expected, Type<T> value) {                        \
        return T(atomicCAS((AtomicBits<T>*)target, AtomicBits<T>(expected), AtomicBits<T>(value))); \
    }
CLPROG_ATOMICS(atomic_)
CLPROG_ATOMICS(atom_)

inline float atomic_xchg(volatile float* target, float value) { return atomicExch((float*)target, value); }

// CUDA's printf has no vector formats.
template <class... T>
    requires((width<T> == 1) && ...)
int printf(const char* format, T... values) {
    return ::printf(format, Working<T>(values)...) < 0 ? -1 : 0;
}

}  // namespace opencl
