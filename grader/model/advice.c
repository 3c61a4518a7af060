#include "model/advice.h"

#include <math.h>

#define PERCENT_STEP 5 // a saving is an estimate
#define MAX_PERCENT 95

static const char *const kind_names[ADVICE_KIND_COUNT] = {
    [ADVICE_UNKNOWN] = "unknown",
    [ADVICE_SWAP_DIMENSIONS] = "swap-dimensions",
    [ADVICE_TRANSPOSE_TILE] = "transpose-tile",
    [ADVICE_INTERLEAVE] = "interleave",
    [ADVICE_ARRAY_OF_STRUCTS] = "array-of-structs",
    [ADVICE_STRIDED_ACCESS] = "strided-access",
    [ADVICE_SCATTERED_WRITES] = "scattered-writes",
    [ADVICE_MISALIGNED] = "misaligned",
    [ADVICE_NARROW_GROUP] = "narrow-group",
    [ADVICE_NARROW_READS] = "narrow-reads",
    [ADVICE_REPEATED_ACCESS] = "repeated-access",
    [ADVICE_REUSE_TILE] = "reuse-tile",
    [ADVICE_REUSE_REGISTERS] = "reuse-registers",
    [ADVICE_BROADCAST] = "broadcast",
    [ADVICE_CONSTANT_ADDRESSES] = "constant-addresses",
    [ADVICE_PADDING] = "padding",
    [ADVICE_BANK_CONFLICTS] = "bank-conflicts",
    [ADVICE_COMPARE_AND_SWAP] = "compare-and-swap",
    [ADVICE_GLOBAL_ATOMICS] = "global-atomics",
    [ADVICE_LOCAL_ATOMICS] = "local-atomics",
    [ADVICE_PRIVATE_ARRAY] = "private-array",
    [ADVICE_SPILLS] = "spills",
    [ADVICE_SERIAL_WORK] = "serial-work",
    [ADVICE_DIVERGENCE] = "divergence",
    [ADVICE_DOUBLE_PRECISION] = "double-precision",
    [ADVICE_INTEGER_DIVISION] = "integer-division",
    [ADVICE_MATH_FUNCTIONS] = "math-functions",
    [ADVICE_BARRIERS] = "barriers",
    [ADVICE_GROUP_SIZE] = "group-size",
    [ADVICE_LOW_PARALLELISM] = "low-parallelism",
    [ADVICE_UNEVEN_GROUPS] = "uneven-groups",
    [ADVICE_CHAINED_GROUPS] = "chained-groups",
    [ADVICE_MORE_ELEMENTS] = "more-elements",
    [ADVICE_MANY_LAUNCHES] = "many-launches",
};

MemoryRequest line_get_request(const Gpu *gpu, const LineProfile *line)
{
    MemoryRequest request = {line->lanes, line->width, gpu->size.sector_bytes,
                             gpu->size.line_bytes};
    memcpy(request.offsets, line->offsets, sizeof request.offsets);
    return request;
}

void advice_free(void *data)
{
    Advice *advice = data;
    g_free(advice->kernel);
    g_free(advice->file);
    g_free(advice->source);
    g_free(advice->message);
    g_free(advice->hint);
    g_free(advice);
}

const char *advice_kind_get_name(AdviceKind kind)
{
    return kind_names[kind];
}

AdviceKind advice_kind_parse(const char *name)
{
    for (AdviceKind kind = 0; kind < ADVICE_KIND_COUNT; kind++) {
        if (g_str_equal(name, kind_names[kind]))
            return kind;
    }
    return ADVICE_UNKNOWN;
}

char *advice_format_saving(const Advice *advice)
{
    if (!(advice->saved_fraction > 0))
        return NULL;
    const double percent = PERCENT_STEP * round(100 * advice->saved_fraction / PERCENT_STEP);
    return g_strdup_printf("This could save %s %.0f%% of the time%s.",
                           percent > MAX_PERCENT ? "over" : "about", fmin(percent, MAX_PERCENT),
                           advice->is_for_larger_launch ? " of a launch that fills the GPU" : "");
}

const Advice *advice_find_at_line(const GPtrArray *list, const char *file, unsigned line)
{
    for (guint i = 0; i < list->len; i++) {
        const Advice *advice = list->pdata[i];
        if (advice->line == line && g_strcmp0(advice->file, file) == 0)
            return advice;
    }
    return NULL;
}
