// Numbers as the command line spells them.
#pragma once

#include "cli/session.h"

enum { NUMBER_TEXT_SIZE = 80 };

// 42, -0x1f, 1.5e3, inf, nan, true, false or 1+2j. The result has no type of its own.
bool parse_number(const char *text, cw_arg *number);

// The shortest text that reads back as the same element.
void format_element(char text[NUMBER_TEXT_SIZE], cw_dtype dtype, const void *bytes);
