// Work-item functions, local memory, barriers and atomics.

#define GROUP_SIZE 8

static void check_indices(global int* report, int one) {
    EXPECT(get_global_size(0) == 8 && get_global_size(one) == 4 && get_global_size(2) == 1);
    EXPECT(get_local_size(0) == 4 && get_local_size(one) == 2 && get_num_groups(one) == 2);
    EXPECT(get_global_id(0) == 4 * get_group_id(0) + get_local_id(0) && get_global_id(2) == 0);
    EXPECT(get_global_id(1) == 2 * get_group_id(1) + get_local_id(1) && get_global_offset(0) == 0);
}

__attribute__((reqd_work_group_size(GROUP_SIZE / 2, 2, 1))) kernel void check(CHECK_PARAMETERS) {
    local int own_tile[GROUP_SIZE], sum;
    volatile __local int smallest;
    local uint largest, bits, winner;
    local int* alias = own_tile;
    check_indices(report, one);

    const int item = get_local_id(0) + 4 * get_local_id(1);
    first_tile[item] = item;
    second_tile[item] = 100 + item;
    alias[item] = 200 + item;
    if (item == 0) sum = smallest = largest = bits = winner = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int other = GROUP_SIZE - 1 - item;
    EXPECT(first_tile[other] == other && second_tile[other] == 100 + other && own_tile[other] == 200 + other);
    atomic_add(&sum, item);
    atomic_sub(&sum, 2);
    atomic_dec(&sum);
    atomic_min(&smallest, 3 - item);
    atomic_max(&largest, (uint)item << 29);
    atomic_or(&bits, 1u << item);
    const uint before = atomic_cmpxchg(&winner, 0, item + 1);
    mem_fence(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    EXPECT(sum == 4 && smallest == -4 && largest == 7u << 29 && bits == 0xFF);
    EXPECT(before == 0 ? winner == item + 1 : winner == before);
    barrier(CLK_LOCAL_MEM_FENCE);

    local int* own = first_tile + item;
    EXPECT(atomic_xchg(own, 6) == item && atomic_and(own, 3) == 6 && atomic_xor(own, 3) == 2 && *own == 1);
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    EXPECT(atom_sub(second_tile + item, 1L << 40) == 100 + item && second_tile[item] == 100 + item - (1L << 40));
#endif
}
