// Clones with the git program, which knows the TA's SSH settings, proxies and credentials.
#pragma once

#include <glib.h>

#define TOKEN_VARIABLE "CLGRADE_TOKEN"

bool remote_is_url(const char *source);
// Removes the credentials in URLs, and the token. The caller frees the result, which is valid
// UTF-8.
char *remote_hide_secrets(const char *text);
// Copies every branch and tag of a URL into a new bare repository. Retries a transient failure, and
// fails with ERROR_SYSTEM.
bool remote_clone(const char *source, const char *directory, GError **error);
