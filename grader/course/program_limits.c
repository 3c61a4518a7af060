#include "course/program_limits.h"
#include "course/run_settings.h"
#include "sandbox/confined_process.h"
#include "util/arithmetic.h"
#include "util/yaml.h"

#define MIN_SECONDS 0.1

const CommandLimits default_build_limits = {.cpu_seconds = 120,
                                            .wall_seconds = 600,
                                            .memory_bytes = 2048 * MIB,
                                            .task_count = 128,
                                            .output_bytes = 16 * MIB,
                                            .disk_bytes = 512 * MIB};

// The wall time includes waiting for the sanitizer, and the CPU time does not.
const CommandLimits default_run_limits = {.cpu_seconds = 20,
                                          .wall_seconds = 600,
                                          .memory_bytes = 2048 * MIB,
                                          .task_count = 64,
                                          .output_bytes = 16 * MIB,
                                          .disk_bytes = 512 * MIB};

static double read_seconds(const RunSettings *limits, const char *key, double fallback)
{
    const Setting value = run_settings_get(limits, key);
    return yaml_get_number(value.reader, value.node, MIN_SECONDS, fallback);
}

static size_t read_count(const RunSettings *limits, const char *key, size_t fallback)
{
    const Setting value = run_settings_get(limits, key);
    return (size_t)yaml_get_integer(value.reader, value.node, 1, (int)fallback);
}

CommandLimits program_limits_read(const RunSettings *settings, const char *key,
                                  const CommandLimits *defaults)
{
    const RunSettings limits = run_settings_descend(
        settings, key,
        KEYS("seconds", "wall_seconds", "memory_mib", "processes", "output_mib", "disk_mib"));
    const double cpu_seconds = read_seconds(&limits, "seconds", defaults->cpu_seconds);
    return (CommandLimits){
        .cpu_seconds = cpu_seconds,
        .wall_seconds =
            read_seconds(&limits, "wall_seconds", MAX(defaults->wall_seconds, 2 * cpu_seconds)),
        .memory_bytes = read_count(&limits, "memory_mib", defaults->memory_bytes / MIB) * MIB,
        .task_count = (unsigned)read_count(&limits, "processes", defaults->task_count),
        .output_bytes = read_count(&limits, "output_mib", defaults->output_bytes / MIB) * MIB,
        .disk_bytes = read_count(&limits, "disk_mib", defaults->disk_bytes / MIB) * MIB,
    };
}
