// The help texts and the manual page, all printed from the tables of commands and flags.
#pragma once

#include "cli/flags.h"

void print_help(FILE *stream, const command *commands, int count);
void print_command_help(session *s, const command *c);
void print_manual(session *s, const command *commands, int count); // in roff
