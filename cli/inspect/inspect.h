// The views of `inspect` other than JSON. Both are drawn from the JSON report, so the three agree.
#pragma once

#include "cli/session.h"

void print_summary(session *s, json_t *report);
const char *make_page(session *s, json_t *report);
