// How alike two names are, for "did you mean".
#pragma once

#include <stdbool.h>

// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
// For names of more than 64 bytes it is only an upper bound.
int cw_edit_distance(const char *a, const char *b);

// Whether they differ only in the case of ASCII letters. Unlike strcasecmp, it is the same in every locale.
bool cw_is_same_name(const char *a, const char *b);
