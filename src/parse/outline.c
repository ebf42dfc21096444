#include "src/parse/outline.h"

#include <string.h>

// The grammar knows no name that is not reserved, and no literal by its value.
static const char *spelling_of(const cw_token *token)
{
    switch (token->kind) {
    case CW_TOKEN_NAME: return strncmp(token->name->text, "__", 2) == 0 ? token->name->text : "x";
    case CW_TOKEN_NUMBER:
    case CW_TOKEN_CHARACTER: return "0";
    case CW_TOKEN_STRING: return "\"\"";
    case CW_TOKEN_PRAGMA: return "#pragma\n";
    case CW_TOKEN_HASH:
    case CW_TOKEN_PASTE: return "+";
    case CW_TOKEN_LPAREN: return "()";
    case CW_TOKEN_LBRACE: return "{}";
    case CW_TOKEN_LBRACKET:
        return token[1].kind == CW_TOKEN_LBRACKET && token[1].partner + 1 == token->partner ? "[[]]" : "[]";
    default: return cw_token_kind_text(token->kind);
    }
}

static void add(cw_arena *arena, cw_outline *outline, const char *spelling, cw_token *token, cw_token *next)
{
    size_t length = strlen(spelling);
    bool is_bracket = token->partner != NULL;
    cw_append_bytes(arena, &outline->text, spelling, length);
    if (!is_bracket)
        cw_append_bytes(arena, &outline->text, " ", 1);
    CW_PUSH(arena, outline->tokens, token);
    while ((size_t)outline->tokens.count < outline->text.length)
        CW_PUSH(arena, outline->tokens, next);
}

void cw_write_outline(cw_arena *arena, cw_outline *outline, cw_token *first, cw_token *end,
                      bool holds_statements)
{
    outline->text.length = 0;
    outline->tokens.count = 0;
    if (holds_statements)
        add(arena, outline, "{", first - 1, first);
    for (cw_token *token = first, *next = NULL; token < end; token = next) {
        next = token + 1 + (token->partner ? token->partner - token : 0);
        add(arena, outline, spelling_of(token), token, next);
    }
    if (holds_statements)
        add(arena, outline, "}", end, end + 1);
    CW_PUSH(arena, outline->tokens, end + holds_statements);
}
