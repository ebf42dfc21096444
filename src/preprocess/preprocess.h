// From the request's source to the tokens that the parser reads.
#pragma once

#include "src/base/unit.h"

// Returns the file's tokens, ending in CW_TOKEN_END, with keywords classified. Reports or throws errors.
cw_token *cw_preprocess(cw_unit *unit);

// Splits `text` into tokens, with keywords classified and no directives or macros. Their order is 0.
cw_token *cw_tokenize(cw_unit *unit, const char *path, const char *text);

// Sets each bracket's `partner`, or throws.
void cw_match_brackets(cw_unit *unit, cw_token *tokens);

// The bytes that a string or character literal stands for, followed by a zero that `length` leaves out.
const char *cw_decode_literal(cw_unit *unit, const cw_token *token, size_t *length);
