// An error or a note about a submission.
#pragma once

#include "model/sources.h"

#include <glib.h>
#include <stdint.h>

typedef enum {
    FINDING_MISSING,
    FINDING_COMPILE_ERROR,
    FINDING_SIGNATURE,
    FINDING_LAUNCH_ERROR,
    FINDING_LIMIT,
    FINDING_UNSUPPORTED,
    FINDING_WRONG_OUTPUT,
    FINDING_CHANGED_INPUT,
    FINDING_DATA_RACE,
    FINDING_BARRIER_DIVERGENCE,
    FINDING_OUT_OF_BOUNDS,
    FINDING_UNINITIALIZED,
    FINDING_DIVISION_BY_ZERO,
    FINDING_ORDER_DEPENDENT,
    FINDING_TIMEOUT,
    FINDING_CRASH,
    FINDING_DEVICE_DISAGREES,
    FINDING_TIMING,
    FINDING_UNCOMMITTED,
    FINDING_UNPUSHED,
    FINDING_UNREADABLE,     // work that was submitted but not read; as an error it needs review
    FINDING_FILE_NAME,      // a note: the kernel was found under another name
    FINDING_LATE,           // work after the deadline; as an error it needs review
    FINDING_TOO_SLOW,       // a kernel that may terminate; as an error it needs review
    FINDING_API_ERROR,      // a host API call that fails or is misused
    FINDING_LEAK,           // a note: a device object that was never released
    FINDING_KERNELS_UNUSED, // a program's output does not come from its kernels
    FINDING_UNVERIFIED,     // a program's output could not be verified; it needs review
    FINDING_KIND_COUNT
} FindingKind;

// A set of kinds, with the bit `1 << kind` for each.
typedef uint64_t FindingKindSet;

static inline bool finding_kind_set_has(FindingKindSet kinds, FindingKind kind)
{
    return kinds >> kind & 1;
}

// A location in a student's file. Lines and byte columns count from 1; 0 is unknown.
typedef struct {
    char *file;
    unsigned line;
    unsigned column;
    char *source; // the text of that line
    char *label;  // what happens there
} SourceLocation;

void source_location_clear(SourceLocation *location);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceLocation, source_location_clear)
// Replaces `location->source` with the text of that line of `sources`, or with NULL.
void source_location_read_line(SourceLocation *location, const Sources *sources);

// A downsampled picture of which elements of an output buffer are wrong.
typedef struct {
    char *buffer;
    bool is_matrix;
    size_t width; // in cells
    size_t cell_rows;
    size_t cell_columns;
    char *cells; // '0' correct, '1' never written, '2' wrong; NULL if there is no map
} OutputMap;

// The first wrong element that a finding about an output lists. It is not stored.
typedef struct {
    const char *buffer; // its name, interned; NULL if there is no such element
    unsigned buffer_index;
    uint64_t offset; // in bytes
} WrongElement;

// A finding owns its strings. All but `message` may be NULL.
typedef struct {
    FindingKind kind;
    bool is_note;
    char *message;
    SourceLocation at;
    SourceLocation other; // the second access of a race, or barrier of a divergence
    char *detail;
    char *hint;
    char *launch;
    OutputMap map;          // of a wrong output; see docs/results.md
    unsigned launches_back; // from the plan's last to the one that is blamed for an output
    WrongElement wrong_element;
    uint64_t count;
    char *case_name; // set in a Result only
    bool is_redacted;
} Finding;

const char *finding_kind_get_name(FindingKind kind);
// Returns "error" or "note".
const char *finding_get_severity_name(const Finding *finding);
// Whether an error of `kind` leaves a submission without a mark until staff review it.
bool finding_kind_needs_review(FindingKind kind);
bool finding_kind_parse(const char *name, FindingKind *kind);
GPtrArray *findings_new(void);
// Appends an error and returns it, still owned by the list, for the caller to fill in.
Finding *findings_add(GPtrArray *findings, FindingKind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void finding_append_detail(Finding *finding, const char *sentence); // on a new line
// Appends a copy of `finding` whose strings are valid UTF-8, and returns the copy.
Finding *findings_add_copy(GPtrArray *findings, const Finding *finding);
// Calls findings_add_copy() for each element of `source`.
void findings_add_copies(GPtrArray *findings, const GPtrArray *source);
// Compares what a terminal report shows, so it ignores the maps.
bool finding_equals(const Finding *left, const Finding *right);
// Returns the first error, or NULL.
const Finding *findings_get_first_error(const GPtrArray *findings);
bool findings_have_error_of_kind(const GPtrArray *findings, FindingKind kind);
bool findings_have_error(const GPtrArray *findings);
// Returns the first error whose kind is not in `tolerated_kinds`, or NULL.
const Finding *findings_get_first_fatal_error(const GPtrArray *findings,
                                              FindingKindSet tolerated_kinds);
// Whether an error in `findings` means that the kernel must not be given to a device.
bool findings_block_device(const GPtrArray *findings);
// Sets the `source` of each location to the text of its line.
void findings_add_source_lines(GPtrArray *findings, const Sources *sources);
