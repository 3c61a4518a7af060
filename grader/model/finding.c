#include "model/finding.h"
#include "model/sources.h"
#include "model/value.h"

#define MAX_QUOTED_BYTES 240

static const struct {
    const char *name;
    bool blocks_device;
} kinds[FINDING_KIND_COUNT] = {
    [FINDING_MISSING] = {"missing", true},
    [FINDING_COMPILE_ERROR] = {"compile-error", true},
    [FINDING_SIGNATURE] = {"signature", true},
    [FINDING_LAUNCH_ERROR] = {"launch-error", true},
    [FINDING_LIMIT] = {"limit", true},
    [FINDING_UNSUPPORTED] = {"unsupported", true},
    [FINDING_WRONG_OUTPUT] = {"wrong-output", false},
    [FINDING_CHANGED_INPUT] = {"changed-input", false},
    [FINDING_DATA_RACE] = {"data-race", false},
    [FINDING_BARRIER_DIVERGENCE] = {"barrier-divergence", true},
    [FINDING_OUT_OF_BOUNDS] = {"out-of-bounds", true},
    // On a device, an uninitialized index or loop bound is a wild pointer or a hang.
    [FINDING_UNINITIALIZED] = {"uninitialized", true},
    [FINDING_DIVISION_BY_ZERO] = {"division-by-zero", true},
    [FINDING_ORDER_DEPENDENT] = {"order-dependent", false},
    [FINDING_TIMEOUT] = {"timeout", true},
    [FINDING_CRASH] = {"crash", true},
    [FINDING_DEVICE_DISAGREES] = {"device-disagrees", false},
    [FINDING_TIMING] = {"timing", false},
    [FINDING_UNCOMMITTED] = {"uncommitted", false},
    [FINDING_UNPUSHED] = {"unpushed", false},
    [FINDING_UNREADABLE] = {"unreadable", true},
    [FINDING_FILE_NAME] = {"file-name", false},
    [FINDING_LATE] = {"late", false},
    [FINDING_TOO_SLOW] = {"too-slow", false},
    [FINDING_API_ERROR] = {"api-error", true},
    [FINDING_LEAK] = {"leak", false},
    [FINDING_KERNELS_UNUSED] = {"kernels-unused", true},
    [FINDING_UNVERIFIED] = {"unverified", true},
};

const char *finding_kind_get_name(FindingKind kind)
{
    return kinds[kind].name;
}

const char *finding_get_severity_name(const Finding *finding)
{
    return finding->is_note ? "note" : "error";
}

bool finding_kind_needs_review(FindingKind kind)
{
    return kind == FINDING_DEVICE_DISAGREES || kind == FINDING_UNREADABLE || kind == FINDING_LATE ||
           kind == FINDING_TOO_SLOW || kind == FINDING_UNSUPPORTED || kind == FINDING_UNVERIFIED;
}

bool finding_kind_parse(const char *name, FindingKind *kind)
{
    for (*kind = 0; *kind < FINDING_KIND_COUNT; (*kind)++) {
        if (g_str_equal(name, kinds[*kind].name))
            return true;
    }
    return false;
}

void source_location_clear(SourceLocation *location)
{
    g_free(location->file);
    g_free(location->source);
    g_free(location->label);
}

static void finding_free(void *data)
{
    Finding *finding = data;
    source_location_clear(&finding->at);
    source_location_clear(&finding->other);
    g_free(finding->message);
    g_free(finding->detail);
    g_free(finding->hint);
    g_free(finding->launch);
    g_free(finding->map.buffer);
    g_free(finding->map.cells);
    g_free(finding->case_name);
    g_free(finding);
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func(finding_free);
}

Finding *findings_add(GPtrArray *findings, FindingKind kind, const char *format, ...)
{
    Finding *finding = g_new0(Finding, 1);
    finding->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    finding->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(findings, finding);
    return finding;
}

void finding_append_detail(Finding *finding, const char *sentence)
{
    g_autofree char *before = finding->detail;
    finding->detail = g_strjoin(before ? "\n" : "", before ? before : "", sentence, NULL);
}

static SourceLocation copy_location(const SourceLocation *location)
{
    return (SourceLocation){string_copy_valid(location->file), location->line, location->column,
                            string_copy_valid(location->source),
                            string_copy_valid(location->label)};
}

Finding *findings_add_copy(GPtrArray *findings, const Finding *finding)
{
    Finding *copy = g_memdup2(finding, sizeof *finding);
    copy->message = string_copy_valid(finding->message);
    copy->at = copy_location(&finding->at);
    copy->other = finding->other.file ? copy_location(&finding->other) : (SourceLocation){};
    copy->detail = string_copy_valid(finding->detail);
    copy->hint = string_copy_valid(finding->hint);
    copy->launch = string_copy_valid(finding->launch);
    copy->map.buffer = string_copy_valid(finding->map.buffer);
    copy->map.cells = g_strdup(finding->map.cells);
    copy->case_name = g_strdup(finding->case_name);
    g_ptr_array_add(findings, copy);
    return copy;
}

void findings_add_copies(GPtrArray *findings, const GPtrArray *source)
{
    for (guint i = 0; i < source->len; i++)
        findings_add_copy(findings, source->pdata[i]);
}

const Finding *findings_get_first_fatal_error(const GPtrArray *findings,
                                              FindingKindSet tolerated_kinds)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (!finding->is_note && !finding_kind_set_has(tolerated_kinds, finding->kind))
            return finding;
    }
    return NULL;
}

const Finding *findings_get_first_error(const GPtrArray *findings)
{
    return findings_get_first_fatal_error(findings, 0);
}

bool findings_have_error_of_kind(const GPtrArray *findings, FindingKind kind)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (!finding->is_note && finding->kind == kind)
            return true;
    }
    return false;
}

bool findings_have_error(const GPtrArray *findings)
{
    return findings_get_first_error(findings) != NULL;
}

bool findings_block_device(const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (!finding->is_note && kinds[finding->kind].blocks_device)
            return true;
    }
    return false;
}

void source_location_read_line(SourceLocation *location, const Sources *sources)
{
    g_free(location->source);
    g_autofree char *line = sources_get_line(sources, location->file, location->line);
    location->source = line ? g_strndup(line, MIN(strlen(line), MAX_QUOTED_BYTES)) : NULL;
}

void findings_add_source_lines(GPtrArray *findings, const Sources *sources)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        source_location_read_line(&finding->at, sources);
        source_location_read_line(&finding->other, sources);
    }
}

static bool location_equals(const SourceLocation *left, const SourceLocation *right)
{
    return g_strcmp0(left->file, right->file) == 0 && left->line == right->line &&
           left->column == right->column && g_strcmp0(left->source, right->source) == 0 &&
           g_strcmp0(left->label, right->label) == 0;
}

bool finding_equals(const Finding *left, const Finding *right)
{
    return left->kind == right->kind && left->is_note == right->is_note &&
           g_str_equal(left->message, right->message) && location_equals(&left->at, &right->at) &&
           location_equals(&left->other, &right->other) &&
           g_strcmp0(left->detail, right->detail) == 0 && g_strcmp0(left->hint, right->hint) == 0 &&
           g_strcmp0(left->launch, right->launch) == 0 && left->count == right->count &&
           g_strcmp0(left->case_name, right->case_name) == 0;
}
