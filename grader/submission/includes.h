// Lists the includes that the preprocessor executes on a set of source files.
#pragma once

#include "frontend/opencl/worker/protocol.h"
#include "model/sources.h"
#include "sandbox/process.h"

#include <glib.h>

// An #include directive or a __has_include expression, after macro expansion.
typedef struct {
    char *includer; // a path among the sources
    char *name;     // without its delimiters
    bool is_angled;
    bool is_unconditional; // it is executed whatever the files that are still missing contain
} Include;

// Zero-initialize one for each submission. Different scanners may run on different threads.
typedef struct {
    Worker *worker; // NULL until a scan needs clang
} IncludeScanner;

// Sets `*includes` to a new array of Include, unless it returns INCLUDE_SCAN_ERROR. An include of a
// file missing from `sources` is listed, and preprocessing continues as if that file were empty.
IncludeScanStatus include_scanner_scan(IncludeScanner *scanner, const Sources *sources,
                                       GArray **includes, GError **error);
void include_scanner_clear(IncludeScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IncludeScanner, include_scanner_clear)
