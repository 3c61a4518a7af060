// The interface for people who write assignments.
//
// A harness defines clg_harness(). clgrade calls it once for each test case, in a trusted
// process. It declares buffers, fills in the inputs and the expected outputs, and lists the
// launches. Nothing runs a kernel here: clgrade records a plan and runs that later.
//
// All memory belongs to the case. A call that is used wrongly does not return: clgrade stops
// and tells the assignment's author why.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct ClgCase ClgCase;

// A scalar type, or a result of CLG_STRUCT().
typedef enum {
    CLG_CHAR,
    CLG_UCHAR,
    CLG_SHORT,
    CLG_USHORT,
    CLG_INT,
    CLG_UINT,
    CLG_LONG,
    CLG_ULONG,
    CLG_FLOAT,
    CLG_DOUBLE,
} ClgType;

void clg_harness(ClgCase *test);

// The case's parameters, from its `params` in assignment.yaml. A student's launch.yaml can name
// the numbers that are read without a fallback.
int clg_param(ClgCase *test, const char *name);
int64_t clg_param_long(ClgCase *test, const char *name);
double clg_param_float(ClgCase *test, const char *name);
const char *clg_param_text(ClgCase *test, const char *name);
int clg_param_or(ClgCase *test, const char *name, int fallback);
double clg_param_float_or(ClgCase *test, const char *name, double fallback);
const char *clg_param_text_or(ClgCase *test, const char *name, const char *fallback);

// Data files. `path` is relative to assignments/NAME. A hidden or timed case gets the file of that
// path in reference/NAME instead, if there is one; those files never reach students.
//
// Returns the file's bytes, followed by a NUL. `size` may be NULL.
const void *clg_read_file(ClgCase *test, const char *path, size_t *size);
// Returns the numbers of a text file, which white space, commas or semicolons separate. '#' starts
// a comment.
const double *clg_read_numbers(ClgCase *test, const char *path, size_t *count);
// Returns the file's absolute path, for fopen() or a loader of your own.
const char *clg_find_file(ClgCase *test, const char *path);

typedef struct {
    const char *name;
    ClgType type; // of the field, or of each element of an array or a vector
    size_t offset;
    size_t size;
} ClgField;

// Describes a struct, and returns a type for buffers, local arrays and CLG_STRUCT_VALUE():
//
//     ClgType type = CLG_STRUCT(test, Body, CLG_FIELD(Body, position, CLG_FLOAT),
//                               CLG_FIELD(Body, id, CLG_INT));
//
// Bytes that belong to no listed field are padding, and are not compared.
#define CLG_STRUCT(test, Struct, ...)                                                              \
    clg_struct((test), #Struct, sizeof(Struct), _Alignof(Struct),                                  \
               (const ClgField[]){__VA_ARGS__, {0}})
// clang-format off
#define CLG_FIELD(Struct, field, type) \
    {#field, (type), offsetof(Struct, field), sizeof(((Struct *)0)->field)}
// clang-format on
// `fields` ends with one whose name is NULL.
ClgType clg_struct(ClgCase *test, const char *name, size_t size, size_t alignment,
                   const ClgField *fields);

// Seeded random numbers, the same on every machine. The integer range includes both ends.
int clg_random_int(ClgCase *test, int low, int high);
float clg_random_float(ClgCase *test, float low, float high);

// A buffer that the kernel may only read. Returns `count` zeroed elements: fill in its contents.
void *clg_input(ClgCase *test, const char *name, ClgType type, size_t count);
// As clg_input(), but already filled with random numbers.
float *clg_random_floats(ClgCase *test, const char *name, size_t count, float low, float high);
int32_t *clg_random_ints(ClgCase *test, const char *name, size_t count, int low, int high);
uint32_t *clg_random_bits(ClgCase *test, const char *name, size_t count);
// A buffer that the kernel must write in full. Returns zeroed elements: fill in the expected
// values.
void *clg_output(ClgCase *test, const char *name, ClgType type, size_t count);
// As clg_output(), but the buffer starts as zeros, for the kernel to add to.
void *clg_accumulator(ClgCase *test, const char *name, ClgType type, size_t count);
// Lets the kernel update an input in place. Returns zeroed elements: fill in the expected values.
void *clg_in_place(ClgCase *test, const char *input);
// Working space. It starts with no value and is not checked.
void clg_scratch(ClgCase *test, const char *name, ClgType type, size_t count);
// Says that a buffer is a row-major matrix, so that findings give rows and columns.
void clg_columns(ClgCase *test, const char *buffer, size_t columns);

// Zeroed memory for the harness's own working. No kernel sees it.
void *clg_memory(ClgCase *test, size_t bytes);

// The index from 0 to `count` - 1 that is nearest to `index`.
static inline int clg_clamp(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

// Outputs must match exactly unless they have a tolerance. Returns one zeroed value for each
// element: fill in the largest absolute error that a correct kernel can have there. For structs,
// "bodies" stands for each floating-point field, and "bodies.position" for that one field.
float *clg_tolerance(ClgCase *test, const char *output);

// Every limit that is not 0 must hold. The error of a struct is the largest of its fields.
typedef struct {
    // The fraction of the elements that may be wrong, which means outside clg_tolerance(). If the
    // output has neither this nor clg_tolerance(), any number of its elements may differ.
    double wrong_fraction;
    double mean_error; // the largest mean of the elements' absolute errors
    double max_error;  // the largest absolute error of any element, even of a wrong one
} ClgOutputTolerance;

// A tolerance on the whole output, such as (ClgOutputTolerance){.mean_error = 0.03}.
void clg_output_tolerance(ClgCase *test, const char *output, ClgOutputTolerance tolerance);

// The largest error of a float sum, in any order, of `terms` values or products whose absolute
// values add up to `magnitude`.
float clg_sum_error(size_t terms, double magnitude);

typedef enum { CLG_ARG_NONE, CLG_ARG_BUFFER, CLG_ARG_LOCAL, CLG_ARG_VALUE } ClgArgKind;

typedef struct {
    ClgArgKind kind;
    const char *name;
    ClgType type;
    long double value; // exact for every 64-bit integer
    const void *bytes; // of a struct
} ClgArg;

// clang-format off
#define CLG_BUFFER(name) {CLG_ARG_BUFFER, (name), CLG_CHAR, 0}
#define CLG_LOCAL(name, type, count) {CLG_ARG_LOCAL, (name), (type), (count)}
#define CLG_VALUE(name, type, value) {CLG_ARG_VALUE, (name), (type), (value)}
#define CLG_STRUCT_VALUE(name, type, pointer) {CLG_ARG_VALUE, (name), (type), 0, (pointer)}
// clang-format on

enum { CLG_MAX_ARGS = 16 };

typedef struct {
    const char *kernel;
    // The problem's size in each dimension; leave unused ones 0. clgrade divides it by the
    // student's ITEMS_X and ITEMS_Y, and rounds up to whole work-groups.
    size_t size[3];
    // The work-group size for a kernel that asks for none. By default 256, 16x16 or 8x8x4.
    size_t group[3];
    ClgArg args[CLG_MAX_ARGS];
} ClgLaunch;

// Adds a launch. Launches run in order, and buffers keep their contents between them.
// Under `own_launch` a student's launch.yaml replaces them all; list none to demand one.
void clg_launch(ClgCase *test, const ClgLaunch *launch);
// A launch.yaml can name each value and local array of the harness's launches. This gives it one
// more, such as (ClgArg)CLG_VALUE("step", CLG_FLOAT, 0.01).
void clg_launch_value(ClgCase *test, ClgArg value);

// How many basic steps the plainest solution takes, if that is more than one for each element.
// The budget that tells an endless loop from a long one grows with it.
void clg_work(ClgCase *test, double steps);
