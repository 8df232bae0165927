/* Paths as text. Results are in the arena, or inside the argument. */
#pragma once

#include "base/string.h"

const char *hl_path_join(HlArena *arena, const char *folder, const char *name);
/* With a first slash, and no ".", ".." or final slash. */
const char *hl_path_clean(HlArena *arena, const char *path);
/* Clean, and from the working directory if it is relative. */
HlStatus hl_path_absolute(HlArena *arena, const char *path, const char **absolute, HlError *err);
const char *hl_path_name(const char *path);
const char *hl_path_parent(HlArena *arena, const char *path);
/* True for the folder itself too. Both are absolute. */
bool hl_path_is_within(const char *path, const char *folder);

/* The length of the "s3a" in "s3a://bucket/key", or 0. */
size_t hl_uri_scheme_length(const char *text);
/* For a path that has been resolved. */
static inline bool hl_path_is_remote(const char *path) { return hl_uri_scheme_length(path) > 0; }

/* Hadoop passes over names that start with a dot or an underscore. */
static inline bool hl_name_is_hidden(const char *name) { return name[0] == '.' || name[0] == '_'; }
