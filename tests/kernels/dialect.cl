// What kernels in the field use, beyond the plain language: other spellings, and what C compilers only warn of.

#ifndef CLPROG_CUDA
#pragma clang diagnostic ignored "-Weverything"
#endif

#define GROUP_SIZE 8

static __inline__ int first_of(__const int* values) __attribute__((some_vendors_hint(4))) { return values[0]; }

static uint* as_words(void* anything) { return anything; }

static void check_pointer_conversions(global int* report, int one) {
    uint words[2] = {7 * one, 8};
    const uint* fixed = words;
    void* anything = words;
    int* numbers = anything;
    uint* unfixed;
    unfixed = fixed;
    numbers[1] = 9;
    EXPECT(first_of(words) == 7 && unfixed[1] == 9 && as_words(numbers)[one] == 9);
    numbers = 0;
    EXPECT(!numbers);
}

static void check_component_writes(global int* report, int one) {
    int4 v = (int4)(one, 2, 3, 4);
    v.xy = v.yx;
    v.hi *= 10;
    v.lo.y = 5;
    v.s03 += (int2)(100, 200);
    EXPECT_ALL(v == (int4)(102, 5, 30, 240));

    int8 wide = 0;
    wide.odd.hi = (int2)(one, 2);
    wide.s0246.even = 3;
    EXPECT_ALL(wide == (int8)(3, 0, 0, 0, 3, 1, 0, 2));

    int3 triple = one;
    triple.hi = (int2)(6, 7);
    EXPECT_ALL(triple == (int3)(1, 1, 6));
}

static void check_shuffles(global int* report, int one) {
    const float4 v = (float4)(one, 2, 3, 4);
    EXPECT_ALL(shuffle(v, (uint2)(3, 4 * one + 1)) == (float2)(4, 2));
    EXPECT_ALL(shuffle2(v, -v, (uint4)(0, 7, 4 * one, 10)) == (float4)(1, -4, -1, 3));
}

kernel void check(CHECK_PARAMETERS) {
    check_pointer_conversions(report, one);
    check_component_writes(report, one);
    check_shuffles(report, one);

    const int item = get_local_id(0) + 4 * get_local_id(1);
    volatile local float4 shared[GROUP_SIZE];
    shared[item] = (float4)(item, 1, 2, 3);
    shared[item] += one;
    shared[item].s1 = 7;
    shared[item].zw = shared[item].wz;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int other = GROUP_SIZE - 1 - item;
    volatile float4 copy = shared[other];
    EXPECT_ALL(fabs(-copy * 2) == (float4)(2 * other + 2, 14, 8, 6));
    EXPECT(copy.lo.y == 7 && copy.s2 == 4);
}

kernel void copy_by_groups(global const float2* in, local float2* tile, global float2* out) {
    const size_t first = get_group_id(0) * 6;
    prefetch(in + first, 6);
    event_t done = async_work_group_copy(tile, in + first, 6, 0);
    wait_group_events(1, &done);
    done = async_work_group_strided_copy(out + get_group_id(0), tile, 6, get_num_groups(0), 0);
    wait_group_events(1, &done);
}
