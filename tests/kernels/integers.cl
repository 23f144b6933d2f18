// Integer functions, shifts and conversions.

static void check_functions(global int* report, int one) {
    const uint top = 0x80000000u * one;
    EXPECT(abs(-INT_MAX * one) == top - 1 && abs_diff(-5 * one, 7) == 12 && abs((char)-one) == 1);
#ifdef CLPROG_CUDA  // PoCL 3.1 overflows here
    EXPECT(abs(INT_MIN * one) == top && abs_diff(INT_MIN * one, INT_MAX) == UINT_MAX);
#endif
    EXPECT(add_sat(INT_MAX, one) == INT_MAX && add_sat(INT_MIN, -one) == INT_MIN && add_sat(top, top) == UINT_MAX);
    EXPECT(sub_sat(1u, top) == 0 && sub_sat(LONG_MIN, (long)one) == LONG_MIN && sub_sat(5, one) == 4);
    EXPECT(hadd(top + 1, top + 2) == top + 1 && rhadd(top + 1, top + 2) == top + 2 && hadd(-one, -2) == -2);
    EXPECT(clz(one) == 31 && clz(one - 1) == 32 && clz((long)one) == 63 && clz((uchar)one) == 7);
    EXPECT(clz((short)-one) == 0 && popcount(-one) == 32 && popcount((char)-one) == 8);
    EXPECT(mul_hi(top, 6u) == 3 && mul_hi(INT_MIN, 2 * one) == -1 && mul_hi(ULONG_MAX, 5ul * one) == 4);
    EXPECT(mad_hi(top, 6u, 1u) == 4 && mul24(3 * one, -4) == -12 && mad24(3 * one, 4, 5) == 17);
    EXPECT(rotate(top + 1, 1u) == 3 && rotate((uchar)(129 * one), (uchar)9) == 3 && rotate(top, 0u) == top);
    EXPECT(min(top, 1u) == 1 && max(-one, 0) == 0 && clamp(9 * one, 2, 5) == 5);
    EXPECT(select(4, 5, one) == 5 && select(4.0f, 5.0f, one - 1) == 4 && bitselect(0x0F, 0xF0, 0x3C * one) == 0x33);
    EXPECT(any(-one) && !any(one) && bitselect(2.0f, -0.0f, as_float(top)) == -2);
}

static void check_shifts(global int* report, int one) {
    const int count = 33 * one;
    EXPECT(1u << count == 2 && 8 >> count == 4 && 1ul << count == 0x200000000ul && (uchar)1 << 9 * one == 512);
    EXPECT(1 << count + 1 == 4 && 1 << one << one == 4 && -8 >> one == -4);
    uint value = 1;
    value <<= count + 1;
    EXPECT(value == 4);
    value >>= one ? count : 0;
    EXPECT(value == 2);
    value <<= 1 | count;
    EXPECT(value == 4);

    // An assignment has the value that was stored.
    uchar byte = 0x81;
    EXPECT((byte <<= one) == 2 && (value >>= one) == 2);
    int words = 1;
    for (ulong wide = ULONG_MAX * one; wide >>= 32;) ++words;
    EXPECT(words == 2);
    int4 lanes = (int4)(one, 2, 3, 4);
    EXPECT((lanes <<= one).w == 8 && (lanes.xy >>= one).y == 2);
}

static void check_conversions(global int* report, int one) {
    const float x = 2.5f * one;
    EXPECT(convert_int(-x) == -2 && convert_int_rte(x) == 2 && convert_int_rtp(x) == 3 && convert_int_rtn(-x) == -3);
    EXPECT(convert_uchar_sat(200 * x) == 255 && convert_uchar_sat(-x) == 0 && convert_char_sat_rte(x + 1) == 4);
    EXPECT(convert_int_sat(1e20f * x) == INT_MAX && convert_long_sat(-1e20f * x) == LONG_MIN);
    EXPECT(convert_int_sat(NAN * x) == 0 && convert_uint_sat(-one) == 0 && convert_int_sat(UINT_MAX * one) == INT_MAX);
    EXPECT(convert_short_sat(-99999 * one) == SHRT_MIN && convert_uchar(257 * one) == 1 && convert_float(one) == 1);
    EXPECT(as_int(x) == 0x40200000 && as_float(0x3F800000 * one) == 1 && as_uint(-one) == UINT_MAX);
#ifdef cl_khr_fp64
    EXPECT(as_long((double)x) == 0x4004000000000000 && as_double(0x3FF0000000000000 * one) == 1);
#endif

    ushort bits[3];
    vstore_half(1.5f * one, 2, (half*)bits);
    vstore_half2((float2)(x, 1e6f), 0, (half*)bits);
    EXPECT(bits[2] == 0x3E00 && bits[1] == 0x7C00 && vload_half(2, (half*)bits) == 1.5f);
    EXPECT(vload_half2(0, (half*)bits).x == x);
}

kernel void check(CHECK_PARAMETERS) {
    check_functions(report, one);
    check_shifts(report, one);
    check_conversions(report, one);
}
