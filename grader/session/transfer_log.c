#include "session/transfer_log.h"
#include "executor/virtual_device.h"
#include "model/memory_box.h"
#include "model/run_summary.h"
#include "session/allocations.h"
#include "session/command_types.h"
#include "util/hash.h"

// Smaller transfers are flags and counters, which are often equal by chance.
#define MIN_TRACKED_BYTES 64

void transfer_log_init(TransferLog *log, const Allocations *allocations)
{
    *log = (TransferLog){allocations,
                         .redundant_sites = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void transfer_log_clear(TransferLog *log)
{
    g_hash_table_unref(log->redundant_sites);
}

static uint64_t hash_box(const Allocations *allocations, BoxOrigin origin, BoxExtent extent)
{
    const uint8_t *arena = virtual_device_get_arena(allocations->device);
    origin = allocations_to_arena(allocations, origin);
    uint64_t hash = 0;
    for (uint64_t row = 0; row < extent.height * extent.depth; row++)
        hash = hash_bytes(hash, arena + box_get_row_offset(origin, extent, row), extent.width);
    return hash;
}

static bool is_tracked(const Command *command)
{
    return command->kind == COMMAND_COPY && box_get_size(command->extent) >= MIN_TRACKED_BYTES;
}

static bool origin_equals(BoxOrigin left, BoxOrigin right)
{
    return left.allocation == right.allocation && left.offset == right.offset;
}

const TransferRecord *transfer_log_find_original(const TransferLog *log, const Command *command)
{
    if (!is_tracked(command))
        return NULL;
    for (uint64_t age = 1; age <= MIN(log->record_count, TRANSFER_LOG_LENGTH); age++) {
        const TransferRecord *record =
            &log->recent[(log->record_count - age) % TRANSFER_LOG_LENGTH];
        if (box_get_size(record->extent) != box_get_size(command->extent) ||
            !(origin_equals(record->device, command->to) ||
              (record->is_download && origin_equals(record->host, command->from))))
            continue;
        // The program could have kept an allocation that it has released.
        const bool is_unchanged =
            !allocations_find(log->allocations, record->device.allocation) ||
            hash_box(log->allocations, record->device, record->extent) == record->hash;
        return is_unchanged ? record : NULL;
    }
    return NULL;
}

static void add_redundant_upload(TransferLog *log, const Command *command,
                                 const TransferRecord *original, double seconds)
{
    void *key = GUINT_TO_POINTER(command->call.site);
    RedundantSite *site = g_hash_table_lookup(log->redundant_sites, key);
    if (!site) {
        site = g_new(RedundantSite, 1);
        *site = (RedundantSite){command->call.site, original->site, original->is_download};
        g_hash_table_insert(log->redundant_sites, key, site);
    }
    transfer_totals_add(&site->totals, box_get_size(command->extent), seconds);
}

void transfer_log_add_upload(TransferLog *log, const Command *command,
                             const TransferRecord *original, double seconds)
{
    transfer_totals_add(&log->uploads, box_get_size(command->extent), seconds);
    if (!is_tracked(command))
        return;
    const uint64_t hash = hash_box(log->allocations, command->to, command->extent);
    if (original && original->hash == hash)
        add_redundant_upload(log, command, original, seconds);
    log->recent[log->record_count++ % TRANSFER_LOG_LENGTH] =
        (TransferRecord){command->to, command->from, command->extent, hash, command->call.site};
}

void transfer_log_add_download(TransferLog *log, const Command *command, double seconds)
{
    transfer_totals_add(&log->downloads, box_get_size(command->extent), seconds);
    if (!is_tracked(command))
        return;
    const uint64_t hash = hash_box(log->allocations, command->from, command->extent);
    log->recent[log->record_count++ % TRANSFER_LOG_LENGTH] = (TransferRecord){
        command->from, command->to, command->extent, hash, command->call.site, true};
}
