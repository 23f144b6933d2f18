// What C99 and OpenCL C allow and C++ does not, or reads differently.

#if !defined(LITERAL_SIZE) && defined(cl_khr_fp64)
#define LITERAL_SIZE 8
#elif !defined(LITERAL_SIZE)
#define LITERAL_SIZE 4
#endif

typedef struct {
    int count;
    float weight;
    int class;
} Item;

typedef struct {
    global int* far;
    local int* near;
    constant float* table;
} Pointers;

typedef global int* Report;
enum Colour { Red, Green = 5 };

constant float weights[] = {0.5, 1.5, 2.5};
__constant const int sparse[5] = {[3] = 7, 8, [0] = 6};
constant Item items[] = {{.weight = 2, .count = 1}, {3, 4}};

float total(const float* values, int count) {
    float sum = 0;
    for (int i = 0; i < count; ++i) sum += values[i];
    return sum;
}

static inline float weight_of(const Item* item) { return item->weight; }

static Item make_item(float new) { return (Item){.class = 3, .count = new}; }

static float last(__constant float* restrict table, int count) { return table[count - 1]; }

static local int* second_of(local int values[]) { return values + 1; }

// Names that CUDA has and OpenCL C leaves free.
static int norm(int threadIdx) { return 2 * threadIdx; }

kernel void callee(Report report, int value) { EXPECT(value == 3); }

kernel void check(CHECK_PARAMETERS) {
    constant int primes[] = {2, 3, 5};
    EXPECT(primes[one] == 3);
    EXPECT(sizeof(1.0) == LITERAL_SIZE && sizeof(1e3) == LITERAL_SIZE && sizeof(0x1p2) == LITERAL_SIZE);
    EXPECT(sizeof(1.f) == 4 && sizeof(0x1e) == 4);
    EXPECT((one * 1e300 == INFINITY) == (LITERAL_SIZE == 4));
    EXPECT((one * 1e-300 == 0) == (LITERAL_SIZE == 4));

    const float narrowed[] = {one, one + 0.5};
    EXPECT(total(narrowed, 2) == 2.5f);
    EXPECT(((int[]){4, 5}[one]) == 5);
#ifdef CLPROG_CUDA  // Clang gives a compound literal no address space, and so refuses a pointer to one
    EXPECT(total((float[]){one, 2, 3}, 3) == 6);
    EXPECT(weight_of(&(Item){.weight = 2 * one}) == 2);
#endif
    const Item made = make_item(2.5f * one);
    EXPECT(made.count == 2 && made.weight == 0 && made.class == 3);
    EXPECT(sparse[one - 1] == 6 && sparse[one] == 0 && sparse[one + 2] == 7 && sparse[one + 3] == 8);
    EXPECT(items[one - 1].weight == 2 && items[one].count == 3);

    const Pointers pointers = {report, first_tile, weights};
    EXPECT(pointers.far == report && last(pointers.table, 2 + one) == 2.5f);
    EXPECT(second_of(pointers.near) == (local int*)first_tile + 1);

    const char negative = -one;
    EXPECT(negative < 0 && norm(one) == 2);
    switch (one << Green) {
        case 1 << Green:
            callee(report, 3 * one);
            break;
        default:
            EXPECT(false);
    }

    int sum = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) sum += i * one;
    EXPECT(sum == 6);
}
