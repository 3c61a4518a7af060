#include "frontend/opencl/name_hints.h"
#include "util/string.h"

typedef struct {
    const char *pattern;     // a regular expression for the whole name; NULL ends a table
    const char *replacement; // may refer to the pattern's groups
} Equivalent;

static const Equivalent cuda_equivalents[] = {
    {"threadIdx", "get_local_id(0) for .x, with 1 for .y and 2 for .z"},
    {"blockIdx", "get_group_id(0) for .x, with 1 for .y and 2 for .z"},
    {"blockDim", "get_local_size(0) for .x, with 1 for .y and 2 for .z"},
    {"gridDim", "get_num_groups(0) for .x, with 1 for .y and 2 for .z"},
    {"__global__", "kernel, and each of its pointers needs global, constant or local"},
    {"__device__", "a plain function"},
    {"__shared__", "local"},
    {"__constant__", "constant"},
    {"__launch_bounds__", "__attribute__((reqd_work_group_size(X, Y, Z)))"},
    {"__syncthreads", "barrier(CLK_LOCAL_MEM_FENCE)"},
    {"__syncwarp", "barrier(CLK_LOCAL_MEM_FENCE), for the whole group"},
    {"__threadfence.*", "mem_fence(CLK_GLOBAL_MEM_FENCE)"},
    {"__shfl.*", "an exchange through local memory, with a barrier"},
    {"atomicAdd", "atomic_add, for integers only"},
    {"atomicSub", "atomic_sub"},
    {"atomicInc", "atomic_inc, which takes no limit"},
    {"atomicDec", "atomic_dec, which takes no limit"},
    {"atomicMin", "atomic_min"},
    {"atomicMax", "atomic_max"},
    {"atomicAnd", "atomic_and"},
    {"atomicOr", "atomic_or"},
    {"atomicXor", "atomic_xor"},
    {"atomicExch", "atomic_xchg"},
    {"atomicCAS", "atomic_cmpxchg"},
    {"__float_as_int", "as_int"},
    {"__int_as_float", "as_float"},
    {"__popc(?:ll)?", "popcount"},
    {"make_((?:u?(?:char|short|int|long)|float|double)\\d)", "a vector literal: (\\1)(a, b, ...)"},
    {"cuda.*", "left out: the harness does the host's work"},
    {"__clz(?:ll)?", "clz"},
    {"__ffs(?:ll)?", "__builtin_ffs"},
    {"__brev", "__builtin_bitreverse32"},
    {"__(u?)mul24", "mul24"},
    {"__u?mul(?:64)?hi", "mul_hi"},
    {"__(float|uint|double|longlong)_as_(uint|float|double)", "as_\\2"},
    {"__(exp|exp10|log|log2|log10|sin|cos|tan)f", "native_\\1"},
    {"__powf", "native_powr"},
    {"__fdividef", "native_divide"},
    {"__fmaf?_rn", "fma"},
    {"__saturatef", "clamp(x, 0.0f, 1.0f)"},
    {"__ldg", "a plain read through a global const pointer"},
    {"__(?:host|forceinline|noinline)__", "a plain function"},
    {"__align__", "__attribute__((aligned(N)))"},
    {"__(?:ballot|any|all|match|reduce|activemask|syncthreads_).*",
     "a reduction in local memory, with barriers"},
    {"warpSize", "not available: a kernel must be correct at any warp size"},
    {"dim3", "left out: the harness sets the launch's size"},
    {"cooperative_groups", "get_local_id(0) and barrier(CLK_LOCAL_MEM_FENCE)"},
    {0},
};

#define GROUP_OPERATION "a local array, with barrier(CLK_LOCAL_MEM_FENCE) between its steps"

static const Equivalent opencl2_equivalents[] = {
    {"(?:work|sub)_group_barrier", "barrier(CLK_LOCAL_MEM_FENCE), for the whole work-group"},
    {"work_group_(?:reduce_.*|any|all)", "a tree reduction in " GROUP_OPERATION},
    {"work_group_scan_.*", "a scan in " GROUP_OPERATION},
    {"work_group_broadcast",
     "a local variable that one work-item writes before barrier(CLK_LOCAL_MEM_FENCE)"},
    {"get_sub_group_local_id", "get_local_id(0), and treat the work-group as one sub-group"},
    {"get_(?:max_)?sub_group_size", "get_local_size(0), and treat the work-group as one sub-group"},
    {".*sub_group.*", "the operation for the whole work-group, in " GROUP_OPERATION},
    {"get_global_linear_id",
     "get_global_id(0), or in 2D get_global_id(1) * get_global_size(0) + get_global_id(0)"},
    {"get_local_linear_id",
     "get_local_id(0), or in 2D get_local_id(1) * get_local_size(0) + get_local_id(0)"},
    {"get_enqueued_local_size", "get_local_size"},
    {"atomic_fetch_(add|sub|and|or|xor|min|max)(?:_explicit)?", "atomic_\\1(pointer, value)"},
    {"atomic_exchange.*|atomic_store.*|atomic_flag_.*", "atomic_xchg(pointer, value)"},
    {"atomic_compare_exchange_.*",
     "atomic_cmpxchg(pointer, expected, desired), which returns the old value"},
    {"atomic_load.*", "atomic_add(pointer, 0)"},
    {"atomic_init|ATOMIC_VAR_INIT", "a plain assignment"},
    {"atomic_work_item_fence", "mem_fence(CLK_GLOBAL_MEM_FENCE)"},
    {"atomic_(u?int|u?long)", "volatile \\1, with functions such as atomic_add"},
    {"atomic_flag", "volatile int, with atomic_xchg"},
    {"atomic_(float|double)", "volatile \\1, updated by a compare-and-swap loop on its bits"},
    {"memory_(?:order|scope).*",
     "the call without it: atomic_add and barrier take no order or scope"},
    {"(?:__)?generic|to_(?:global|local|private)|get_fence",
     "global, local, constant or private on each pointer, with one function for each"},
    {"ctz", "popcount((x & -x) - 1)"},
    {"enqueue_kernel|get_default_queue|ndrange_.*|queue_t|clk_event_t|(?:read|write)_pipe|pipe",
     "separate kernels that share a global buffer"},
    {0},
};

static const Equivalent c_equivalents[] = {
    {"(a?(?:sin|cos|tan)h?|atan2|r?sqrt|cbrt|exp(?:2|10|m1)?|log(?:2|10|1p)?|pow|fabs|fmin|fmax|"
     "fmod|fma|floor|ceil|round|rint|trunc|hypot|erfc?|copysign|ldexp|frexp|modf|sincos)f",
     "\\1, which takes float too"},
    {"(u?)int8_t", "\\1char"},
    {"(u?)int16_t", "\\1short"},
    {"(u?)int32_t", "\\1int"},
    {"(u?)int64_t", "\\1long"},
    {"(?:std\\w+|c?math|limits|float|string|assert|inttypes)\\.h",
     "no #include: the types and the maths functions are built in"},
    {"malloc|calloc|free|(?:__builtin_)?alloca", "an array of constant size, or a buffer argument"},
    {"mem(?:cpy|set|move)", "a loop"},
    {"typeof", "__typeof__"},
    {"__sync_.*|__atomic_.*|__c11_atomic_.*",
     "atomic_add, atomic_cmpxchg or another atomic_ function"},
    {0},
};

static const Equivalent host_equivalents[] = {
    {"cl_((?:u?(?:char|short|int|long)|float|double)\\d*)", "\\1"},
    {"(?:CL|OpenCL)/.*", "no #include"},
    {0},
};

static const Equivalent half_equivalents[] = {
    {"(?:__)?half(\\d*)|convert_half(\\d*).*",
     "float\\1\\2; vload_half and vstore_half read and write a buffer of half"},
    {0},
};

static const Equivalent reserved_equivalents[] = {
    {"_cl_.*|_Z[N\\d].*|__pocl.*|__clgrade.*", "a name that does not start with an underscore"},
    {0},
};

static const struct {
    const Equivalent *equivalents;
    const char *explanation; // between the name and its replacement
} dialects[] = {
    {cuda_equivalents, "is CUDA; in OpenCL it is"},
    {opencl2_equivalents, "needs OpenCL C 2.0 or later; in OpenCL C 1.2 write"},
    {c_equivalents, "is C; in OpenCL C write"},
    {host_equivalents, "is for host code; in a kernel write"},
    {half_equivalents, "arithmetic needs cl_khr_fp16, which is not available; compute in"},
    {reserved_equivalents, "is reserved for the compiler; use"},
};

char *hint_for_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++) {
        for (const Equivalent *entry = dialects[i].equivalents; entry->pattern; entry++) {
            g_autofree char *pattern = g_strdup_printf("^(?:%s)$", entry->pattern);
            if (!g_regex_match_simple(pattern, name, G_REGEX_RAW, 0))
                continue;
            g_autofree char *replacement =
                string_replace_matches(name, pattern, entry->replacement);
            return g_strdup_printf("%.80s %s %s", name, dialects[i].explanation, replacement);
        }
    }
    return NULL;
}
