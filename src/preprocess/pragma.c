// #pragma and _Pragma. Those that do not concern device code are dropped.
#include "src/preprocess/preprocess.h"
#include "src/preprocess/state.h"

#include <string.h>

typedef struct pushed_macro {
    struct pushed_macro *below;
    const cw_macro *macro;
} pushed_macro;

// It goes back into the stream, so that its operands are expanded like any other tokens.
static void keep_pragma(cw_preprocessor *pp, const cw_token *at, const cw_token *line)
{
    cw_stream *stream = cw_push_stream(pp);
    cw_token token = *at;
    token.kind = CW_TOKEN_PRAGMA;
    token.name = NULL;
    token.text = "#pragma";
    token.length = (int)strlen(token.text);
    CW_PUSH(pp->arena, stream->tokens, token);

    for (const cw_token *word = line;; word++) {
        token = *word;
        token.leading = " ";
        token.leading_length = word == line || (word->kind && word->flags & CW_FOLLOWS_SPACE);
        token.flags |= word == line ? CW_NEVER_EXPANDS : 0;
        token.kind = word->kind == CW_TOKEN_END ? CW_TOKEN_PRAGMA_END : word->kind;
        CW_PUSH(pp->arena, stream->tokens, token);
        if (word->kind == CW_TOKEN_END)
            return;
    }
}

static void push_or_pop_macro(cw_preprocessor *pp, const cw_token *line, bool is_push)
{
    if (line[1].kind != CW_TOKEN_LPAREN || line[2].kind != CW_TOKEN_STRING || line[3].kind != CW_TOKEN_RPAREN)
        cw_fail(pp->unit, cw_keep_token(pp, line),
                "#pragma %s takes a macro's name as a string in parentheses", line->name->text);
    size_t length = 0;
    const char *text = cw_decode_literal(pp->unit, cw_keep_token(pp, &line[2]), &length);
    cw_name *name = cw_intern(pp->unit, text, length);
    pushed_macro *top = cw_map_get(&pp->pushed_macros, name);
    if (is_push) {
        pushed_macro pushed = {top, cw_find_macro(pp, name)};
        cw_map_put(pp->arena, &pp->pushed_macros, name, cw_copy(pp->arena, &pushed, sizeof pushed));
    } else if (top) {
        cw_set_macro(pp, name, top->macro);
        cw_map_put(pp->arena, &pp->pushed_macros, name, top->below);
    }
}

static unsigned char pack_alignment(cw_preprocessor *pp, const cw_token *number)
{
    static const char *const spellings[] = {"0", "1", "2", "4", "8", "16"};
    for (int i = 0; i < CW_COUNT(spellings); i++)
        if (cw_is_spelled(number, spellings[i]))
            return (unsigned char)((1 << i) / 2);
    cw_fail(pp->unit, cw_keep_token(pp, number), "the alignment of #pragma pack must be 1, 2, 4, 8 or 16");
}

static void pop_pack(cw_preprocessor *pp, const cw_token *at, const cw_name *label)
{
    while (pp->packs.count) {
        cw_pack top = pp->packs.items[--pp->packs.count];
        pp->pack = top.alignment;
        if (!label || top.label == label)
            return;
    }
    cw_warn(pp->unit, cw_keep_token(pp, at), "#pragma pack(pop) has no matching push");
}

// pack(), pack(N), pack(push[, label][, N]) or pack(pop[, label])
static void set_pack(cw_preprocessor *pp, const cw_token *line)
{
    const cw_token *token = line + 1, *action = NULL, *number = NULL;
    const cw_name *label = NULL;
    bool is_open = token->kind == CW_TOKEN_LPAREN;
    for (token += is_open; token->kind == CW_TOKEN_NAME || token->kind == CW_TOKEN_NUMBER; token++) {
        if (token->kind == CW_TOKEN_NUMBER)
            number = token;
        else if (action)
            label = token->name;
        else
            action = token;
        token += token[1].kind == CW_TOKEN_COMMA;
    }
    bool is_push = action && cw_is_spelled(action, "push"), is_pop = action && cw_is_spelled(action, "pop");
    // Compilers disagree on whether macros expand here, and a guess would change a layout.
    if (!is_open || token->kind != CW_TOKEN_RPAREN || (action && !is_push && !is_pop) ||
        cw_find_macro(pp, label))
        cw_fail(pp->unit, cw_keep_token(pp, line),
                "#pragma pack takes (), (N), (push), (push, N) or (pop), with N a number");
    if (is_push)
        CW_PUSH(pp->arena, pp->packs, (cw_pack){label, pp->pack});
    if (is_pop)
        pop_pack(pp, line, label);
    if (number || !action)
        pp->pack = number ? pack_alignment(pp, number) : 0;
}

bool cw_obey_pragma(cw_preprocessor *pp, const cw_token *at, const cw_token *line)
{
    if (cw_is_spelled(line, "unroll") || cw_is_spelled(line, "nounroll") ||
        (pp->is_library && cw_is_spelled(line, "cw"))) {
        keep_pragma(pp, at, line);
        return true;
    }
    if (cw_is_spelled(line, "once"))
        pp->source->header->is_once = true;
    else if (cw_is_spelled(line, "pack"))
        set_pack(pp, line);
    else if (cw_is_spelled(line, "push_macro") || cw_is_spelled(line, "pop_macro"))
        push_or_pop_macro(pp, line, cw_is_spelled(line, "push_macro"));
    return false;
}
