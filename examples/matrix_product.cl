// c = a b, for square matrices whose size is a multiple of TILE, itself a multiple of 16. A work-group computes TILE x
// TILE elements of c, and each of its work-items PER_ITEM x PER_ITEM of those.

#define GROUP (TILE / PER_ITEM)
#define DEPTH 16

__kernel __attribute__((reqd_work_group_size(GROUP, GROUP, 1))) void multiply(int size, __global const float* a,
                                                                              __global const float* b,
                                                                              __global float* c) {
    __local float a_part[TILE][DEPTH + 1];  // the spare column keeps its rows in different banks
    __local float b_part[DEPTH][TILE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int top = get_group_id(1) * TILE;
    const int left = get_group_id(0) * TILE;

    float sums[PER_ITEM][PER_ITEM] = {{0}};
    for (int first = 0; first < size; first += DEPTH) {
        for (int i = y * GROUP + x; i < TILE * DEPTH; i += GROUP * GROUP) {
            a_part[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * size + first + i % DEPTH];
            b_part[i / TILE][i % TILE] = b[(first + i / TILE) * size + left + i % TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; ++k) {
            for (int row = 0; row < PER_ITEM; ++row) {
                for (int column = 0; column < PER_ITEM; ++column) {
                    sums[row][column] += a_part[y + row * GROUP][k] * b_part[k][x + column * GROUP];
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int row = 0; row < PER_ITEM; ++row) {
        for (int column = 0; column < PER_ITEM; ++column) {
            c[(top + y + row * GROUP) * size + left + x + column * GROUP] = sums[row][column];
        }
    }
}
