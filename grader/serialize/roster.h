// The stored forms of a Roster: a results directory's class record, and a collection's index.
// The caller owns each result, and adds or checks the file's "format" key.
#pragma once

#include "model/roster.h"

#include <glib.h>
#include <jansson.h>

// The class record has the notes, the settings, and each student's identity and parts.
json_t *roster_to_json(const Roster *roster);
// Fails with ERROR_INPUT if a stored finding is invalid.
Roster *roster_from_json(const json_t *json, GError **error);

// The index has each student's identity, attempts and versions. It omits `source`, because a URL
// can contain a password.
json_t *collection_index_to_json(const Roster *roster);
Roster *collection_index_from_json(const json_t *json);
