// What the fuzz targets share. README.md says how to run them.
#pragma once

#include "emit/translation.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Aborts with the message unless the condition holds.
void insist(bool holds, const char *message);

// Translates for every target, and insists on a result or an ordinary error from each.
void translate_everywhere(cw_request request);
