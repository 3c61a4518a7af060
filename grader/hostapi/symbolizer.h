// Finds the source line of a host program's code from its debug information, with LLVM's
// symbolizer.
#pragma once

#include "model/finding.h"
#include "sandbox/workspace.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *path; // of an executable or a library, interned; NULL if unknown
    uint64_t base;    // the address at which that file was loaded
    uint64_t address;
} CodeAddress;

// Returns the line of the first of `frames` that is in the program's own code, rather than in a
// library, an API's header or a generated function. It is zero if there is none. The caller owns
// it. With a `workspace` the debug information is untrusted: it is read in the sandbox, only the
// workspace's files count, and the line comes without its text.
SourceLocation symbolizer_locate(const CodeAddress *frames, size_t frame_count,
                                 const Workspace *workspace);
// Reads the line of each finding from the file that it names, so `findings` must be trusted.
void symbolizer_read_source_lines(GPtrArray *findings);
