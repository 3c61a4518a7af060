// PoCL's first build in a process loads its compiler and its library of built-ins. A fork server
// does that once for all its workers.
#pragma once

// Builds and runs a small kernel. Ignores errors.
void opencl_warm_up(void);
