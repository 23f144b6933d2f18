// Vector types.

#define PAIR 1, 2
#define MAKE(type, ...) ((type)(__VA_ARGS__))

typedef float4 Point;

// Members with the names of components must stay members.
typedef struct {
    char hi;
    float3 xz;
} Padded;

constant float2 corners[] = {(float2)(1, 2), (float2)(3)};

static void check_construction(global int* report, int one) {
    const Point p = (Point)(one, 2, 3, 4);
    const int8 counting = (int8)((int2)(0, one), 2, (int4)(3, 4, 5, 6), 7);
    const float3 broadcast = 2 * one;
    EXPECT(p.x == 1 && p.y == 2 && p.z == 3 && p.w == 4 && p.s2 == 3 && broadcast.z == 2);
    EXPECT(((int2)(PAIR)).x == 1 && MAKE(int3, 7, PAIR).x == 7 && ((int2){one, 9}).y == 9);
    EXPECT(((__typeof__(p))(one, 2, 3, 4)).x == 1);
    EXPECT(corners[one - 1].x == 1 && corners[one].y == 3);
    EXPECT_ALL(p.wzyx == (float4)(4, 3, 2, 1));
    EXPECT_ALL(counting.s705 == (int3)(7, 0, 5));
    EXPECT_ALL(counting.lo + counting.odd - counting.even == (int4)(1, 2, 3, 4));
    EXPECT(p.lo.odd == 2 && ((uchar16)(counting.s3)).sF == 3);

    const Padded padded = {.hi = one, .xz = broadcast};
    EXPECT(padded.hi == 1 && padded.xz.y == 2 && sizeof(Padded) == 32 && sizeof(long16) == 128);
    EXPECT(vec_step(float3) == 4 && vec_step(counting) == 8 && vec_step(one) == 1);
}

static bool is_one(int value) { return value == 1; }

// A bool that is cast to a vector sets every bit. In a vector literal it is 1, and so is a comparison, which is an int.
static void check_casts_of_bools(global int* report, int one) {
    const bool flag = one;
    bool flags[2] = {false, flag};
    EXPECT_ALL((int4)flag == (int4)(-1));
    EXPECT_ALL(select((int4)10, (int4)20, (int4)flag) == (int4)(20));
    EXPECT_ALL((uint2)flags[one] == (uint2)(UINT_MAX));
    EXPECT_ALL((int2)is_one(one) + (int2)(bool)one + (int2)flags[0] == (int2)(-2));
    EXPECT(((Point)flag).w == -1 && ((int2)(flag, flag)).y == 1 && (int)flag == 1);
    EXPECT_ALL((int2)(one < 2) + (int2)(flag) + (int2)!flags[0] == (int2)(3));
}

static void check_operators(global int* report, int one) {
    float4 v = (float4)(one, 2, 3, 4);
    v.s0 = 5;
    v.w += 2;
    v *= 2;
    EXPECT_ALL(1 + v / 2 - -v == (float4)(16, 7, 10, 19));
    EXPECT_ALL((v < 7) == (int4)(0, -1, -1, 0));
    EXPECT_ALL((!(v < 7) && v > 11) == (int4)(0, 0, 0, -1));
    EXPECT(any(v > 11) && !all(v > 11) && sizeof((long2)(1) < 2) == 16);
#ifdef cl_khr_fp64
    EXPECT(sizeof(double16) == 128 && sizeof((double2)(1) < 2) == 16);
#endif

    uchar2 bytes = (uchar2)(200, one);
    EXPECT_ALL(bytes + bytes == (uchar2)(144, 2));
    bytes <<= (uchar)(9 * one);
    EXPECT_ALL(bytes++ == (uchar2)(144, 2));
    EXPECT_ALL((~bytes ^ (uchar)1) % (uchar)100 == (uchar2)(11, 53));
}

static void check_functions(global int* report, int one) {
    const float4 v = (float4)(-one, 4, -9, 16);
    EXPECT_ALL(fabs(sqrt(fabs(v)) - (float4)(1, 2, 3, 4)) < 1e-5f);
    EXPECT_ALL(clamp(v, -2.0f, 5.0f) == (float4)(-1, 4, -2, 5));
    EXPECT_ALL(select(v, -v, v < 0) == fabs(v));
    EXPECT_ALL(select(v, -v, (int4)(one)) == v);
    EXPECT_ALL(signbit(v) == (int4)(-1, 0, -1, 0));
    EXPECT_ALL(convert_uchar4_sat(v * 20) == (uchar4)(0, 80, 0, 255));
    EXPECT_ALL(abs(convert_int4(v)) == (uint4)(1, 4, 9, 16));
    EXPECT(as_uint2(0x100000002ul * one).x == 2 && as_int4(v).y == 0x40800000);

    float4 whole;
    EXPECT(fract(v / 8, &whole).y == 0.5f && whole.z == -2);

    const float3 x = (float3)(one, 0, 0);
    const float3 y = (float3)(0, 3, 4);
    EXPECT(dot(v, v) == 354 && dot(x, y) == 0);
    EXPECT_ALL(cross(x, y) == (float3)(0, -4, 3));
    EXPECT_WITHIN(length(y * 1e30f * x.x), 5e30f, 1e-6f);
    EXPECT_WITHIN(distance(x, x + y), 5, 1e-6f);
    EXPECT_WITHIN(normalize(y * x.x).z, 0.8f, 1e-6f);

    float packed[6] = {0};
    vstore3(y, one, packed);
    EXPECT(packed[2] == 0 && packed[4] == 3 && vload2(2, packed).y == 4);
}

kernel void check(CHECK_PARAMETERS) {
    check_construction(report, one);
    check_casts_of_bools(report, one);
    check_operators(report, one);
    check_functions(report, one);
}
