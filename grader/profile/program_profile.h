// Adds up the launches and the transfers of one run of a whole program.
#pragma once

#include "model/complete_profile.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/sources.h"

#include <glib.h>
#include <stdint.h>

typedef struct ProgramProfile ProgramProfile;

typedef enum {
    TRANSFER_PAGEABLE,
    TRANSFER_PINNED,    // also a prefetch, and a kernel's access to pinned memory
    TRANSFER_ON_DEMAND, // a migration of managed memory
} TransferKind;

typedef struct {
    TransferKind kind;
    bool is_upload;
    uint64_t size;
    double seconds;
    unsigned count; // 0 if it continues an earlier transfer
} Transfer;

typedef struct {
    uint64_t seed; // chooses the samples of large launches
    bool tests_local_dependence;
    bool is_optional; // nothing depends on the profile, so it gets fewer steps
} ProgramProfileOptions;

// Borrows `gpu`.
ProgramProfile *program_profile_new(const Gpu *gpu, ProgramProfileOptions options);
void program_profile_free(ProgramProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramProfile, program_profile_free)

// Sets `*options` for the next launch, which is of the interned `kernel`. Returns false if the
// program has exhausted its steps, so that the launch is not to be profiled.
bool program_profile_begin_launch(ProgramProfile *profile, const char *kernel,
                                  CompleteProfileOptions *options);
// `launch` has one launch, or is NULL if that did not finish. Returns its forecast in seconds.
double program_profile_add_launch(ProgramProfile *profile, const Profile *launch,
                                  const CompleteProfileUsage *usage);
void program_profile_add_transfer(ProgramProfile *profile, const Transfer *transfer);
// Records when a kernel, or a transfer that can overlap with kernels, ran on the simulated clock.
void program_profile_add_interval(ProgramProfile *profile, bool is_kernel, double start,
                                  double seconds);
// Copies the files that a program was built from.
void program_profile_add_sources(ProgramProfile *profile, const Sources *sources,
                                 Language language);
// Call it for each process of the program, with the time at which its simulated clock stopped.
void program_profile_end_process(ProgramProfile *profile, double seconds);

// Replaces the file of each line with what `find_path` returns for it, unless that is NULL.
void program_profile_rename_files(ProgramProfile *profile,
                                  const char *(*find_path)(const void *data, const char *file),
                                  const void *data);

// Whether the counts of a launch come from a sample of its groups.
bool program_profile_is_sampled(const ProgramProfile *profile);
// Whether `profile` has substantially higher counts than `other`, or is incomplete.
bool program_profile_exceeds(const ProgramProfile *profile, const ProgramProfile *other);
// Returns a new summary with totals. It lists only the lines in `sources` or, if that is NULL, in
// the files that the program built.
ProfileSummary *program_profile_summarize(const ProgramProfile *profile, const Sources *sources);
