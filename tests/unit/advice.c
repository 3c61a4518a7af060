// The first advice for each kernel of tests/data/advice/patterns.cl.
#include "model/advice.h"
#include "executor/sanitizer_client.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "profile/summary.h"
#include "serialize/gpu.h"
#include "serialize/profile_summary.h"
#include "support.h"
#include "util/json.h"

#define LINEAR "4194304 1 1 256 1 1"
#define QUARTER "1048576 1 1 256 1 1"
#define SQUARE "2048 2048 1 32 8 1"

static const struct {
    const char *launch;
    AdviceKind kind;   // ADVICE_UNKNOWN if there must be no advice
    const char *text;  // a part of the message or of the hint
    const char *fixed; // a launch that follows the advice; may be NULL
} expectations[] = {
    {"copy_vectors " QUARTER},
    {"copy_interleaved 262144 1 1 256 1 1"},
    {"tile_32_33 2048 512 1 32 8 1"},
    {"iterate " QUARTER},
    {"copy_elements " LINEAR, ADVICE_MORE_ELEMENTS, "only 1 element,", "copy_vectors " QUARTER},
    {"copy_elements 4194304 1 1 32 1 1", ADVICE_GROUP_SIZE, "of 32 work-items",
     "copy_elements " LINEAR},
    {"iterate 1048560 1 1 48 1 1", ADVICE_GROUP_SIZE, "25% of the lanes", "iterate " QUARTER},
    {"copy_columns " SQUARE, ADVICE_SWAP_DIMENSIONS, "8,192 bytes apart", "copy_rows " SQUARE},
    {"copy_rows 2048 2048 1 2 128 1", ADVICE_NARROW_GROUP, "only 2 wide", "copy_rows " SQUARE},
    {"copy_ranges 262144 1 1 256 1 1", ADVICE_INTERLEAVE, "32 sectors instead of 4",
     "copy_interleaved 262144 1 1 256 1 1"},
    {"copy_unaligned_vectors " QUARTER, ADVICE_INTERLEAVE, "a vector type",
     "copy_vectors " QUARTER},
    {"fill_column " LINEAR, ADVICE_STRIDED_ACCESS,
     "write 'out' 8,192 bytes apart, so a warp's write takes 32 sectors instead of 4"},
    {"scatter " LINEAR, ADVICE_SCATTERED_WRITES, "unrelated parts of 'out'"},
    {"read_field 524288 1 1 256 1 1", ADVICE_ARRAY_OF_STRUCTS, "of a 32-byte element of 'in'"},
    {"transpose " SQUARE, ADVICE_TRANSPOSE_TILE, "copy rows into a tile",
     "tile_32_33 2048 512 1 32 8 1"},
    {"tile_written_by_columns 2048 2048 1 32 32 1", ADVICE_TRANSPOSE_TILE,
     "swap the two indices of the local array"},
    {"tile_32_32 2048 512 1 32 8 1", ADVICE_PADDING, "32 passes instead of 1",
     "tile_32_33 2048 512 1 32 8 1"},
    {"tile_16_17 2048 2048 1 16 16 1", ADVICE_MORE_ELEMENTS, ""},
    {"sum_padded_columns 2048 512 1 16 16 1", ADVICE_BANK_CONFLICTS, "32 wide"},
    {"sum_with_stride " QUARTER, ADVICE_BANK_CONFLICTS, "read neighbouring elements of 'tile'",
     "sum_consecutive " QUARTER},
    {"multiply 2048 1024 1 16 16 1", ADVICE_REUSE_TILE, "about 16 times"},
    {"accumulate_in_memory 131072 1 1 256 1 1", ADVICE_REPEATED_ACCESS, "'out' in every iteration",
     "accumulate_in_register 131072 1 1 256 1 1"},
    {"count_large_bytes 262144 1 1 256 1 1", ADVICE_NARROW_READS, "only 1 byte of 'in'"},
    {"weigh_tile " QUARTER, ADVICE_BROADCAST, "'table' as a constant pointer"},
    {"table_by_lane " QUARTER, ADVICE_CONSTANT_ADDRESSES, "8 different addresses"},
    {"count_globally " QUARTER, ADVICE_GLOBAL_ATOMICS, "the same elements of 'out'"},
    {"count_locally " QUARTER, ADVICE_LOCAL_ATOMICS, "8 passes instead of 1"},
    {"index_private_array " QUARTER, ADVICE_PRIVATE_ARRAY, "(values)"},
    {"iterate_every_fourth " QUARTER, ADVICE_DIVERGENCE, "of a warp's 32 work-items run this line",
     "iterate_first_quarter " QUARTER},
    {"iterate_in_one_item " QUARTER, ADVICE_SERIAL_WORK, "one work-item"},
    {"iterate_doubles " QUARTER, ADVICE_DOUBLE_PRECISION, "0.5f", "iterate " QUARTER},
    {"iterate_divisions " QUARTER, ADVICE_INTEGER_DIVISION, "by a variable"},
    {"iterate_powers " QUARTER, ADVICE_MATH_FUNCTIONS, "native_"},
    {"copy_in_one_group 256 1 1 256 1 1", ADVICE_LOW_PARALLELISM, "has 1 work-group,",
     "copy_elements 131072 1 1 256 1 1"},
    {"copy_in_first_group 4096 1 1 256 1 1", ADVICE_UNEVEN_GROUPS, "slowest work-group"},
    // The start-up time hides the waste of one warp, which is advised on all the same.
    {"fill_column 32 1 1 32 1 1", ADVICE_STRIDED_ACCESS, "32 sectors instead of 4"},
    {"copy_elements 32 1 1 32 1 1"},
};

static ProfileSummary *summarize_launch(Compiled *compiled, const Sources *sources,
                                        const char *launch)
{
    const Gpu gpu = gpu_get_builtin();
    g_autofree char *text = g_strconcat(
        launch, " <size=16777216 noinit> <size=16777216 noinit> <size=1024 float fill=3>", NULL);
    g_autoptr(Plan) plan = compiled_make_plan(compiled, text);
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(Profile) profile = sanitizer_profile(
        compiled->sanitizer, plan, &(ProfileOptions){&gpu, EXTENT_SPREAD, plan, .l2_fraction = 1},
        findings, NULL);
    ck_assert_msg(profile && profile->finished && findings->len == 0, "%s did not finish", launch);
    return profile_summarize(&gpu, profile, PROFILE_METHOD_SAMPLED, sources, LANGUAGE_OPENCL);
}

static bool has_advice(const ProfileSummary *summary, AdviceKind kind)
{
    for (guint i = 0; i < summary->advice->len; i++) {
        if (((const Advice *)summary->advice->pdata[i])->kind == kind)
            return true;
    }
    return false;
}

START_TEST(the_first_advice_names_the_waste_and_following_it_is_faster)
{
    g_autofree char *source = read_file("tests/data/advice/patterns.cl");
    g_autoptr(Sources) sources = make_sources(source);
    g_auto(Compiled) compiled = {};
    compiled_open(&compiled, source);
    g_autoptr(GString) failures = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        g_autoptr(ProfileSummary) summary =
            summarize_launch(&compiled, sources, expectations[i].launch);
        const Advice *first = summary->advice->len ? summary->advice->pdata[0] : &(Advice){};
        g_autofree char *text = g_strjoin("; ", first->message, first->hint, NULL);
        if (first->kind != expectations[i].kind ||
            (first->kind && !strstr(text, expectations[i].text)))
            g_string_append_printf(failures, "\n%s: %s: %.200s", expectations[i].launch,
                                   advice_kind_get_name(first->kind), text);
        if (has_advice(summary, ADVICE_PADDING) && expectations[i].kind != ADVICE_PADDING)
            g_string_append_printf(failures, "\n%s: padding", expectations[i].launch);
        g_autoptr(ProfileSummary) fixed =
            expectations[i].fixed ? summarize_launch(&compiled, sources, expectations[i].fixed)
                                  : NULL;
        if (fixed && (has_advice(fixed, expectations[i].kind) ||
                      fixed->forecast.seconds >= summary->forecast.seconds))
            g_string_append_printf(failures, "\n%s is no fix", expectations[i].fixed);
    }
    ck_assert_msg(failures->len == 0, "%.3500s", failures->str);
}
END_TEST

START_TEST(a_profile_that_was_stored_without_advice_keeps_its_hints)
{
    g_autoptr(json_t) stored = json_pack(
        "{s[{ss si ss ss} {ss si ss}] s{ss ss}}", "lines", "file", "k.cl", "line", 7, "message",
        "a conflict", "hint", "pad", "file", "k.cl", "line", 3, "message", "nothing is wasted here",
        "forecast", "bottleneck", "instructions", "hint", "amortize");
    g_autoptr(ProfileSummary) read = profile_summary_from_json(stored);
    g_autoptr(json_t) written = profile_summary_to_json(read);
    g_autoptr(ProfileSummary) summary = profile_summary_from_json(written);
    ck_assert_uint_eq(summary->advice->len, 2);
    ck_assert_str_eq(advice_find_at_line(summary->advice, "k.cl", 7)->hint, "pad");
    ck_assert_str_eq(((const Advice *)summary->advice->pdata[1])->hint, "amortize");
    const json_t *lines = json_object_get(written, "lines");
    ck_assert_str_eq(json_get_string(json_array_get(lines, 0), "message"), "a conflict");
    ck_assert_ptr_null(json_object_get(json_array_get(lines, 1), "message"));
}
END_TEST

void add_advice_tests(TCase *tests)
{
    tcase_add_test(tests, the_first_advice_names_the_waste_and_following_it_is_faster);
    tcase_add_test(tests, a_profile_that_was_stored_without_advice_keeps_its_hints);
}
