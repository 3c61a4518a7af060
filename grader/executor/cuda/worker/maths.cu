// The maths functions that are one or a few PTX instructions, under the symbols that
// clgrade/maths.h declares. libclc emulates some of them slowly, and cannot compile the others for
// PTX. This text follows a preprocessed source, whose names it must not disturb.
#ifndef __CLGRADE_KEEP // `used` if the callers are in bitcode that is linked later
#define __CLGRADE_KEEP
#endif
#define __CLGRADE_DEFINE(Real, symbol, parameters, value)                                          \
    extern "C" __device__ inline __attribute__((always_inline, __CLGRADE_KEEP)) Real symbol        \
        parameters                                                                                 \
    {                                                                                              \
        return value;                                                                              \
    }
#define __CLGRADE_DEFINE_UNARY(length, name)                                                       \
    __CLGRADE_DEFINE(float, _Z##length##name##f, (float x), __builtin_##name##f(x))                \
    __CLGRADE_DEFINE(double, _Z##length##name##d, (double x), __builtin_##name(x))
#define __CLGRADE_DEFINE_BINARY(length, name)                                                      \
    __CLGRADE_DEFINE(float, _Z##length##name##ff, (float x, float y), __builtin_##name##f(x, y))   \
    __CLGRADE_DEFINE(double, _Z##length##name##dd, (double x, double y), __builtin_##name(x, y))

__CLGRADE_DEFINE_UNARY(4, ceil)
__CLGRADE_DEFINE_UNARY(4, fabs)
__CLGRADE_DEFINE_UNARY(5, floor)
__CLGRADE_DEFINE_UNARY(4, rint)
__CLGRADE_DEFINE_UNARY(5, round)
__CLGRADE_DEFINE_UNARY(4, sqrt)
__CLGRADE_DEFINE_UNARY(5, trunc)
__CLGRADE_DEFINE_BINARY(8, copysign)
__CLGRADE_DEFINE_BINARY(4, fmax)
__CLGRADE_DEFINE_BINARY(4, fmin)
__CLGRADE_DEFINE(float, _Z3fmafff, (float x, float y, float z), __builtin_fmaf(x, y, z))
__CLGRADE_DEFINE(double, _Z3fmaddd, (double x, double y, double z), __builtin_fma(x, y, z))
__CLGRADE_DEFINE(float, _Z5rsqrtf, (float x), __nvvm_rsqrt_approx_f(x))
__CLGRADE_DEFINE(float, _Z4exp2f, (float x), __nvvm_ex2_approx_f(x))

// Scales by 2 to the power of x * log2(e), and corrects for the rounding error of that product.
namespace __clgrade {
__device__ inline __attribute__((always_inline)) float compute_exponential(float x)
{
    const float product = x * 1.44269502f;
    const float error = __builtin_fmaf(x, 1.92596303e-8f, __builtin_fmaf(x, 1.44269502f, -product));
    const float power = __nvvm_ex2_approx_f(product);
    return __builtin_fabsf(product) < 128 ? __builtin_fmaf(power, error * 0.693147182f, power)
                                          : power;
}
} // namespace __clgrade
__CLGRADE_DEFINE(float, _Z3expf, (float x), __clgrade::compute_exponential(x))

__CLGRADE_DEFINE(float, _Z10native_cosf, (float x), __nvvm_cos_approx_f(x))
__CLGRADE_DEFINE(float, _Z10native_sinf, (float x), __nvvm_sin_approx_f(x))
__CLGRADE_DEFINE(float, _Z10native_tanf, (float x),
                 __nvvm_div_approx_f(__nvvm_sin_approx_f(x), __nvvm_cos_approx_f(x)))
__CLGRADE_DEFINE(float, _Z10native_expf, (float x), __nvvm_ex2_approx_f(x * 1.44269502f))
__CLGRADE_DEFINE(float, _Z12native_exp10f, (float x), __nvvm_ex2_approx_f(x * 3.32192802f))
__CLGRADE_DEFINE(float, _Z10native_logf, (float x), __nvvm_lg2_approx_f(x) * 0.693147182f)
__CLGRADE_DEFINE(float, _Z11native_log2f, (float x), __nvvm_lg2_approx_f(x))
__CLGRADE_DEFINE(float, _Z12native_log10f, (float x), __nvvm_lg2_approx_f(x) * 0.30103001f)
__CLGRADE_DEFINE(float, _Z11native_powrff, (float x, float y),
                 __nvvm_ex2_approx_f(y * __nvvm_lg2_approx_f(x)))
__CLGRADE_DEFINE(float, _Z13native_divideff, (float x, float y), __nvvm_div_approx_f(x, y))
