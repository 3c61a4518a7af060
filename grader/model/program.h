// The kernels of a compiled submission, with their parameters and memory requirements, in terms
// that do not depend on the language.
#pragma once

#include "model/finding.h"

#include <clgrade/harness.h>
#include <glib.h>
#include <stdint.h>

// An index into the tables of front ends.
typedef enum { LANGUAGE_OPENCL, LANGUAGE_CUDA, LANGUAGE_COUNT } Language;

#define LANGUAGE_DEFAULT LANGUAGE_OPENCL

typedef enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_COUNT } Space;

// The space of a CUDA access that only its address tells. It is no index into a table of spaces.
#define SPACE_GENERIC SPACE_COUNT

enum {
    QUALIFIER_CONST = 1,
    QUALIFIER_RESTRICT = 2,
    QUALIFIER_VOLATILE = 4,
    QUALIFIER_READ_ONLY = 8, // this and the next are for images
    QUALIFIER_WRITE_ONLY = 16,
};

typedef struct {
    char *name;
    // The scalar or vector type of the value, or of the pointee if `is_pointer`. For any other
    // type, such as a struct, `lane_count` is 0 and `element_type` is meaningless.
    ClgType element_type;
    unsigned lane_count;
    bool is_pointer;
    Space space;     // SPACE_PRIVATE for a parameter passed by value
    size_t size;     // in bytes, of a parameter passed by value
    char *type_name; // as an OpenCL kernel declares it, without qualifiers; may be NULL
    unsigned qualifiers;
    uint32_t image_type; // the CL_MEM_OBJECT_IMAGE* of an image, which is a global pointer; else 0
    bool is_sampler;     // passed as a 64-bit value with the SAMPLER_* bits of image.h
    // For a struct or a pointer to one, a byte for each of its bytes, with a bit for each kind
    // of scalar that starts there. NULL if that is unknown.
    GByteArray *struct_layout;
    // The remaining members are set only in the worker that compiled the kernel.
    bool is_struct;
    size_t element_size; // in bytes, of the pointee
} Parameter;

typedef struct {
    char *name;   // as people read it: "reduce<float, 256>"
    char *symbol; // its name in the IR and in PTX, which C++ mangles
    char *file;
    unsigned line;
    GArray *parameters;    // of Parameter
    size_t group[3];       // the required work-group size, or zeros if the kernel has none
    size_t max_group_size; // from CUDA's __launch_bounds__, or 0
    size_t local_bytes;
    size_t private_bytes;
    bool uses_images;
    bool uses_dynamic_local;     // it accesses an `extern __shared__` array
    bool synchronizes_with_host; // it has an atomic or a fence of system scope
    char *attributes;            // the text of CL_KERNEL_ATTRIBUTES; may be NULL
} Kernel;

// A CUDA `__constant__` variable without an initializer, which the host is to fill.
typedef struct {
    char *name;
    size_t size; // in bytes
} ConstantArray;

typedef struct {
    Language language;
    GPtrArray *kernels; // of Kernel
    int64_t items[2];   // ITEMS_X and ITEMS_Y
    size_t constant_bytes;
    GArray *constant_arrays;     // of ConstantArray
    bool has_writable_variables; // CUDA's `__device__` variables, which outlive a launch
    char *device_source;         // the preprocessed text that a device compiles
} Program;

// Returns a static string.
const char *space_get_name(Space space);

Program *program_new(void);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// Appends a kernel without parameters, which `program` owns. Its `symbol` is `name`.
Kernel *program_add_kernel(Program *program, const char *name);

// Returns NULL if `program` has no kernel called `name`.
const Kernel *program_find_kernel(const Program *program, const char *name);

// Gives `parameter` a struct layout of `size` bytes without scalars. Returns false, and gives it
// none, if `size` is 0 or over STRUCT_MAX_BYTES.
bool parameter_create_layout(Parameter *parameter, size_t size);
// Records a scalar in that layout, unless `offset` is past its end.
void parameter_add_scalar(const Parameter *parameter, size_t offset, size_t size, bool is_float);
// Records that any scalar may be anywhere in `size` bytes from `offset`.
void parameter_add_opaque_bytes(const Parameter *parameter, size_t offset, size_t size);
// Whether the layout has a scalar of `type` at `offset`, in either signedness.
bool parameter_has_scalar(const Parameter *parameter, size_t offset, ClgType type);

// Sets the location of `finding` to the definition of `kernel`, and returns `finding`.
Finding *finding_locate_at_kernel(const Kernel *kernel, Finding *finding);
