// Calls each kind of accepted compiler built-in on values that are known only at run time.
// Returns 0, or the line of the first expectation that fails.
#define EXPECT(condition) if (!(condition)) return __LINE__
#define EXPECT_NEAR(actual, expected) EXPECT(fabs((double)(actual) - (expected)) < 1e-4)

int check_integer_builtins(int one)
{
    const uint bits = 0x00f0u * one;
    const ulong wide = (ulong)one << 40;
    EXPECT(__builtin_popcount(bits) == 4 && __builtin_popcountl(wide - 1) == 40);
    EXPECT(__builtin_popcountll(-one) == 64);
    EXPECT(__builtin_clz(bits) == 24 && __builtin_clzl(wide) == 23 && __builtin_clzll(one) == 63);
    EXPECT(__builtin_ctz(bits) == 4 && __builtin_ctzl(wide) == 40 && __builtin_ctzll(wide) == 40);
    EXPECT(__builtin_ffs(bits) == 5 && __builtin_ffs(one - 1) == 0 && __builtin_ffsll(wide) == 41);
    EXPECT(__builtin_parity(bits) == 0 && __builtin_parityll(wide) == 1);
    EXPECT(__builtin_clrsb(-one) == 31 && __builtin_clrsbll(wide) == 22);
    EXPECT(__builtin_bswap16(bits) == 0xf000 && __builtin_bswap32(bits) == 0xf0000000u);
    EXPECT(__builtin_bswap64(wide) == 1 << 16);
    EXPECT(__builtin_bitreverse8(one) == 128 && __builtin_bitreverse32(bits) == 0x0f000000u);
    EXPECT(__builtin_rotateleft32(bits, 28) == 15 && __builtin_rotateright8(one, 1) == 128);
    EXPECT(__builtin_rotateright64(wide, 41 * one) == 1ul << 63);
    EXPECT(__builtin_abs(-one) == 1 && __builtin_labs(-(long)wide) == wide);
    EXPECT(__builtin_elementwise_max(one, 2) == 2);
    enum { FOLDED = __builtin_popcount(7) + __builtin_ctz(256) };
    EXPECT(FOLDED == 11);
    return 0;
}

int check_overflow_builtins(int one)
{
    int sum;
    uint difference;
    long product;
    EXPECT(!__builtin_add_overflow(INT_MAX - 1, one, &sum) && sum == INT_MAX);
    EXPECT(__builtin_sadd_overflow(INT_MAX, one, &sum) && sum == INT_MIN);
    EXPECT(__builtin_usub_overflow(0, one, &difference) && difference == UINT_MAX);
    EXPECT(!__builtin_mul_overflow((ulong)one << 62, -2L, &product) && product == LONG_MIN);
    EXPECT(__builtin_smull_overflow((long)one << 62, 2, &product));
    return 0;
}

int check_maths_builtins(float one)
{
    EXPECT_NEAR(__builtin_sqrtf(9 * one) + __builtin_sqrt(16 * (int)one), 7);
    EXPECT_NEAR(__builtin_sinf(one) + __builtin_cos(one), 1.381773);
    EXPECT_NEAR(__builtin_expf(one) + __builtin_log2f(8 * one), 5.718282);
    EXPECT_NEAR(__builtin_powf(2 * one, 5) + __builtin_powi(3 * one, 2), 41);
    EXPECT_NEAR(__builtin_fmaf(2 * one, 3, 4) + __builtin_fmodf(7 * one, 4), 13);
    EXPECT_NEAR(__builtin_fabsf(-one) + __builtin_fminf(one, 2) + __builtin_copysignf(3, -one), -1);
    EXPECT_NEAR(__builtin_floorf(2.5f * one) + __builtin_nearbyintf(2.5f * one), 4);
    EXPECT(__builtin_lroundf(2.5f * one) == 3 && __builtin_ldexpf(one, 3) == 8);
    int exponent;
    EXPECT(__builtin_frexpf(8 * one, &exponent) == 0.5f && exponent == 4);
    EXPECT(__builtin_isnan(__builtin_nanf("") * one) && __builtin_isinf(__builtin_inff() * one));
    EXPECT(__builtin_isfinite(one) && __builtin_signbit(-one) && __builtin_isless(one, 2.0f));
    return 0;
}

int check_memory_builtins(int one, global int *input)
{
    int values[4];
    __builtin_memset(values, 0, sizeof values);
    __builtin_memcpy(values, input, sizeof(int));
    __builtin_memmove(values + 1, values, 2 * sizeof(int));
    EXPECT(values[1] == *input && values[2] == 0 && values[3] == 0);
    __builtin_prefetch(input + 1000000, 0, 1);
    EXPECT(__builtin_nontemporal_load(__builtin_assume_aligned(input, 4)) == *input);
    EXPECT(__builtin_bit_cast(uint, (float)one) == 0x3f800000u);
    const int4 lanes = (int4)(1, 2, 3, 4) * one;
    EXPECT(__builtin_shufflevector(lanes, lanes, 3, 0)[0] == 4);
    EXPECT(__builtin_convertvector(lanes, float4).y == 2.0f);
    return 0;
}

__attribute__((hot, nothrow, warn_unused_result)) int check_hint_builtins(int one)
{
    __builtin_assume(one == 2); // false, so no executor may act on it
    EXPECT(__builtin_expect(one, 0) == 1 && __builtin_unpredictable(one) == 1);
    EXPECT(__builtin_expect_with_probability(one, 0, 0.9) == 1 && !__builtin_constant_p(one));
    EXPECT(__has_builtin(__builtin_assume) && !__has_builtin(__builtin_alloca));
    if (one == 1)
        return 0;
    __builtin_unreachable();
}

int check_builtins(int one, global int *input)
{
    return check_integer_builtins(one) ?: check_overflow_builtins(one) ?: check_maths_builtins(one)
        ?: check_memory_builtins(one, input) ?: check_hint_builtins(one);
}
