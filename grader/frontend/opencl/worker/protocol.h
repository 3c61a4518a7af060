// The protocol of the worker that lists a submission's includes.
//
// Request: {"do": "list-includes", "sources": SOURCES}
// Reply:   {"status": IncludeScanStatus, "includes": [{"includer": PATH, "operand": "<a.h>"}]}
#pragma once

#define INCLUDE_SCAN_MAX_COUNT 1024 // distinct pairs of includer and operand
#define INCLUDE_SCAN_MAX_SECONDS 20 // of processor time, over all requests to one worker

typedef enum {
    INCLUDE_SCAN_ERROR, // a GError gives the cause
    INCLUDE_SCAN_COMPLETE,
    INCLUDE_SCAN_TRUNCATED,  // clang reached one of its own limits, so the list is a prefix
    INCLUDE_SCAN_OVER_LIMIT, // one of the two limits above
} IncludeScanStatus;
