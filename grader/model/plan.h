// Buffers, launches and expected outputs as data. A plan comes from a harness or a .sim file, and
// is independent of the executor.
#pragma once

#include "model/output_tolerance.h"
#include "model/params.h"
#include "model/program.h"
#include "model/scalar.h"
#include "model/struct_type.h"
#include "util/arithmetic.h"

#include <clgrade/harness.h>
#include <glib.h>
#include <stdint.h>

#define PLAN_MAX_BYTES (4 * GIB)
#define PLAN_MAX_GROUP_SIZE 4096
// Makes each buffer page-aligned for every supported page size.
#define BUFFER_ALIGNMENT (64 * KIB)

typedef enum { ACCESS_READ_WRITE, ACCESS_READ_ONLY, ACCESS_WRITE_ONLY } Access;

// Returns the byte that fills an uninitialized buffer, giving NaNs or large integers.
static inline uint8_t get_poison_byte(ClgType type)
{
    return scalar_is_float(type) ? 0xff : 0xa5;
}

// An arithmetic sequence. `start` and `step` contain the bits of a value of the element type.
typedef struct {
    uint64_t start;
    uint64_t step;
} Series;

// Fills `size` bytes of `elements` with `series`.
void series_write(Series series, ClgType type, void *elements, size_t size);

typedef struct {
    char *name;
    ClgType type;                  // CLG_UCHAR if the elements are structs
    const StructType *struct_type; // NULL for scalars; the plan owns it
    size_t size;                   // in bytes
    size_t offset;                 // in the memory shared with workers
    size_t columns;                // 0 unless it is a matrix
    Access access;
    bool starts_undefined;
    bool is_output;
    bool has_tolerance;
    // An input whose only copy is in the shared memory; it is neither refilled nor compared.
    bool is_in_shared_memory;
    // In a replay, it can stand for the CUDA variable whose symbol is `name`, in one program.
    bool is_variable;
    unsigned program_index;
    // The remaining members never leave the trusted process. Each pointer may be NULL.
    void *initial;
    Series series; // the contents if `initial` is NULL
    void *expected;
    float *tolerance; // one for each element, and then as many again for each field of a struct
    OutputTolerance output_tolerance;
} Buffer;

typedef enum { ARGUMENT_BUFFER, ARGUMENT_NULL, ARGUMENT_LOCAL, ARGUMENT_VALUE } ArgumentKind;

typedef struct {
    ArgumentKind kind;
    char *name;
    ClgType type;
    unsigned buffer; // index into the plan's buffers
    size_t size;     // of a local array or a value
    void *value;
    const StructType *struct_type; // as in a Buffer
} Argument;

// Returns a deep copy; the caller owns its `name` and `value`.
Argument argument_copy(const Argument *argument);

typedef struct {
    unsigned dimensions;
    size_t global[3]; // unused dimensions are 1
    size_t local[3];
    size_t offset[3];
} Range;

typedef struct {
    char *kernel;
    GArray *arguments;        // of Argument
    size_t problem[3];        // the problem size that the range must cover
    size_t default_group[3];  // for a kernel without a required size
    bool is_from_launch_file; // from a launch file, so ITEMS_X and ITEMS_Y do not apply
    unsigned program_index;   // 0 unless a replay has several programs
    // launch_shape() sets the remaining members.
    Range range;
    size_t group_span[3];         // the part of the problem size that one group covers
    uint64_t dynamic_local_bytes; // the size of CUDA's `extern __shared__` array
    GArray
        *constants; // of Argument: the buffers that fill the `__constant__` arrays of their names
} Launch;

typedef struct {
    GPtrArray *buffers;
    GPtrArray *launches;
    GPtrArray *struct_types; // of StructType; shared with the plans that share the buffers
    // What a student's launch file can name, beside the arguments of `launches`.
    Params *numbers; // the text of a PARAM_TEXT is an expression
    GArray *values;  // of Argument
    size_t shared_memory_size;
    uint64_t work;     // the number of basic steps in a naive solution
    uint64_t seed;     // never sent to a worker
    Language language; // of the kernels, for the words of findings
} Plan;

Plan *plan_new(void);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

// Returns a new plan with references to the buffers of `base`, and no launches.
Plan *plan_share_buffers(const Plan *base);

// Appends a buffer of `size` bytes, which `plan` owns. Sets ERROR_INPUT if `size` is 0, and
// ERROR_LIMIT if the total would exceed PLAN_MAX_BYTES.
Buffer *plan_add_buffer(Plan *plan, const char *name, ClgType type, size_t size, GError **error);

// Like plan_add_buffer(), for a buffer that is poisoned before each run, so that no run can pass
// data to the next.
Buffer *plan_add_scratch(Plan *plan, const char *name, ClgType type, size_t size, GError **error);

// Returns NULL if `plan` has no struct called `name`, which may be NULL.
const StructType *plan_find_struct_type(const Plan *plan, const char *name);

// Appends a launch without arguments, which `plan` owns.
Launch *plan_add_launch(Plan *plan, const char *kernel);

// Writes the initial contents of the buffers into `shared_memory`.
void plan_fill(const Plan *plan, uint8_t *shared_memory, bool writable_only);

// Returns the size in bytes of the inputs and outputs.
size_t plan_get_data_size(const Plan *plan);

// Returns the size in bytes of the shared memory, the expected outputs and the tolerances.
size_t plan_get_memory_size(const Plan *plan);

// If `group[0]` is 0, chooses a size from the number of dimensions of `launch->problem`.
void launch_set_default_group(Launch *launch, const size_t group[3]);

size_t buffer_get_element_size(const Buffer *buffer); // in bytes
size_t buffer_get_element_count(const Buffer *buffer);
size_t buffer_get_tolerance_size(const Buffer *buffer); // in bytes
// Returns the part of `buffer->tolerance` that is for one field of its struct.
float *buffer_get_field_tolerances(const Buffer *buffer, unsigned field_index);

size_t range_get_group_size(const Range *range);
uint64_t range_get_group_count(const Range *range);

// Returns text such as "1024 work-items in groups of 256" or "4 blocks of 256 threads". The caller
// frees it.
char *range_describe(const Range *range, Language language);
