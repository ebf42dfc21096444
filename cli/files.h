// Reading inputs, and writing outputs so that a failure leaves every file as it was.
#pragma once

#include "cli/session.h"

typedef struct output {
    const char *path; // "-" is standard output
    const void *bytes;
    size_t size;
} output;

const char *read_text(session *s, const char *path); // "-" is standard input

// Ends the session if `path` is one of the files that the build read, under any name.
void protect_sources(session *s, const cw_build_info *build, const char *path);
void protect_file(session *s, const char *input, const char *path);

output text_output(const char *path, const char *text);
// Writes each beside its place, and moves them there only when all have been written.
void write_outputs(session *s, const output *outputs, int count);
