// Findings as workflow commands, which GitHub Actions shows on the lines of a commit.
#pragma once

#include <glib.h>
#include <stdio.h>

// `directory` contains the files that the findings name.
void report_annotations(FILE *stream, const GPtrArray *findings, const char *directory);
