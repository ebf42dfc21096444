// The library's descriptions as JSON. docs/inspect.md gives the format.
#pragma once

#include "cli/session.h"

// Goes up when a field is removed or changes its meaning.
enum { JSON_FORMAT_VERSION = 1 };

const char *level_name(cw_level level);

// Text that is not UTF-8 is read as Latin-1. NULL gives null.
json_t *text_json(const char *text);
const char *past_byte_order_mark(const char *text);
json_t *lines_json(const char *text); // an array of strings

// An object's member, or NULL and 0 if it has none of that type.
const char *text_of(const json_t *object, const char *key);
int64_t number_of(const json_t *object, const char *key);

json_t *diagnostic_json(const cw_diagnostic_info *diagnostic);
cw_diagnostic_info diagnostic_from_json(const json_t *object); // it borrows the object's strings
json_t *manifest_json(const cw_build_info *build);             // how to build and launch it
json_t *build_json(const cw_build_info *build); // the manifest, the output and how it came about

// Takes the value over. The text ends in a newline.
const char *dump_json(session *s, json_t *value, size_t style);
