// The JSON form of findings, which docs/results.md describes.
#pragma once

#include <glib.h>
#include <jansson.h>

json_t *findings_to_json(const GPtrArray *findings);
// Appends the findings of a worker's reply, which is untrusted.
bool findings_from_json(const json_t *json, GPtrArray *findings, GError **error);
// Appends findings that clgrade stored, with their maps and case names. Returns false if `json` is
// malformed.
bool findings_from_stored_json(const json_t *json, GPtrArray *findings);
