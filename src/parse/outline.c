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

// The tokens by which the grammar tells statements apart.
static bool shapes_statements(cw_token_kind kind)
{
    // clang-format off
    static const bool shapes[CW_TOKEN_KIND_COUNT] = {
        [CW_TOKEN_SEMICOLON] = true, [CW_TOKEN_LBRACE] = true, [CW_TOKEN_COLON] = true, [CW_TOKEN_QUESTION] = true,
        [CW_TOKEN_PRAGMA] = true, [CW_TOKEN_STRUCT] = true, [CW_TOKEN_CLASS] = true, [CW_TOKEN_UNION] = true,
        [CW_TOKEN_IF] = true, [CW_TOKEN_CONSTEXPR] = true, [CW_TOKEN_ELSE] = true, [CW_TOKEN_SWITCH] = true,
        [CW_TOKEN_CASE] = true, [CW_TOKEN_DEFAULT] = true, [CW_TOKEN_WHILE] = true, [CW_TOKEN_DO] = true,
        [CW_TOKEN_FOR] = true, [CW_TOKEN_BREAK] = true, [CW_TOKEN_CONTINUE] = true, [CW_TOKEN_RETURN] = true,
        [CW_TOKEN_GOTO] = true,
    };
    // clang-format on
    return shapes[kind];
}

static cw_token *step_over(cw_token *token)
{
    return token + 1 + (token->partner ? token->partner - token : 0);
}

// The end of the tokens from `first` on that the grammar would only pass over, inside one statement.
// A bracket at the start may be a loop's head or an attribute.
static cw_token *skip_stretch(cw_token *first, const cw_token *end)
{
    cw_token *token = first;
    while (token < end && !shapes_statements(token->kind) && !first->partner)
        token = step_over(token);
    return token;
}

void cw_write_outline(cw_arena *arena, cw_outline *outline, cw_token *first, cw_token *end,
                      bool holds_statements)
{
    outline->text.length = 0;
    outline->tokens.count = 0;
    if (holds_statements)
        add(arena, outline, "{", first - 1, first);
    bool is_in_class = false; // where `(` and `=` decide what braces are
    for (cw_token *token = first, *next = NULL; token < end; token = next) {
        cw_token_kind kind = token->kind;
        is_in_class = kind == CW_TOKEN_STRUCT || kind == CW_TOKEN_CLASS || kind == CW_TOKEN_UNION ||
                      (is_in_class && kind != CW_TOKEN_SEMICOLON);
        next = holds_statements && !is_in_class ? skip_stretch(token, end) : token;
        bool is_stretch = next > token + 1;
        next = is_stretch ? next : step_over(token);
        add(arena, outline, is_stretch ? "+" : spelling_of(token), token, next);
    }
    if (holds_statements)
        add(arena, outline, "}", end, end + 1);
    CW_PUSH(arena, outline->tokens, end + holds_statements);
}
