// The contents of a run's first uploads, in order. It finds a result that the host has uploaded in
// several parts, or as a part of a larger block.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct UploadLog UploadLog;

UploadLog *upload_log_new(void);
void upload_log_free(UploadLog *log);

// Copies `bytes`, unless the log would exceed 16 MiB.
void upload_log_append(UploadLog *log, const uint8_t *bytes, size_t size, uint64_t digest);
// Returns a new array of uint64_t: the digests of the consecutive uploads that contain `bytes`.
// Returns NULL if there are none, if `size` is under 64, or once 1 GiB has been searched.
GArray *upload_log_find(UploadLog *log, const uint8_t *bytes, size_t size);
