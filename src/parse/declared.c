#include "src/parse/declared.h"

static const cw_token *step_over(const cw_token *token)
{
    return token->partner > token ? token->partner + 1 : token + 1;
}

static const cw_token *skip_angles(const cw_token *token, const cw_token *end)
{
    int depth = 0;
    do {
        depth += (token->kind == CW_TOKEN_LESS && token[-1].name) - (token->kind == CW_TOKEN_GREATER) -
                 2 * (token->kind == CW_TOKEN_SHIFT_RIGHT);
        token = step_over(token);
    } while (depth > 0 && token < end);
    return token;
}

static const cw_token *next_token(const cw_token *token, const cw_token *end)
{
    bool has_angles = token->kind == CW_TOKEN_NAME || token->kind == CW_TOKEN_TEMPLATE;
    if (has_angles && token[1].kind == CW_TOKEN_LESS)
        return skip_angles(token + 1, end);
    bool has_operand = token->kind == CW_TOKEN_ATTRIBUTE || token->kind == CW_TOKEN_ALIGNAS ||
                       token->kind == CW_TOKEN_ALIGN || token->kind == CW_TOKEN_LAUNCH_BOUNDS ||
                       token->kind == CW_TOKEN_DECLTYPE || token->kind == CW_TOKEN_TYPEOF;
    return step_over(token + (has_operand && token[1].kind == CW_TOKEN_LPAREN));
}

static const cw_token *skip_to(const cw_token *token, const cw_token *end, cw_token_kind kind)
{
    while (token < end && token->kind != kind)
        token = next_token(token, end);
    return token;
}

static cw_name *operator_name(cw_unit *unit, const cw_token *keyword, const cw_token *end)
{
    cw_text text = {0};
    cw_append(&unit->arena, &text, "operator");
    for (const cw_token *token = keyword + 1; token < end; token++) {
        bool is_past = token->kind == CW_TOKEN_LPAREN || token->kind == CW_TOKEN_SEMICOLON ||
                       token->kind == CW_TOKEN_LESS;
        if (is_past && token > keyword + 1)
            break;
        cw_append(&unit->arena, &text, token->name && token[-1].name ? " " : "");
        cw_append_bytes(&unit->arena, &text, token->text, (size_t)token->length);
    }
    return cw_intern(unit, text.bytes, text.length);
}

static void add_enumerators(cw_unit *unit, cw_declared_names *names, const cw_token *brace)
{
    for (const cw_token *token = brace; token < brace->partner;
         token = skip_to(token + 1, brace->partner, CW_TOKEN_COMMA))
        if (token[1].kind == CW_TOKEN_NAME)
            CW_PUSH(&unit->arena, *names, token[1].name);
}

static bool ends_name(const cw_token *token)
{
    switch (token->kind) {
    case CW_TOKEN_LBRACKET: return token[1].kind != CW_TOKEN_LBRACKET;
    case CW_TOKEN_LPAREN:
    case CW_TOKEN_RPAREN:
    case CW_TOKEN_LBRACE:
    case CW_TOKEN_ASSIGN:
    case CW_TOKEN_COLON:
    case CW_TOKEN_COMMA:
    case CW_TOKEN_SEMICOLON: return true;
    default: return false;
    }
}

cw_declared_names cw_find_declared_names(cw_unit *unit, const cw_syntax *run)
{
    cw_declared_names names = {0};
    const cw_token *token = run->first, *end = run->last + 1;
    cw_name *latest = NULL;
    bool is_unscoped_enum = false;
    while (token < end) {
        if (token->kind == CW_TOKEN_OPERATOR) {
            CW_PUSH(&unit->arena, names, operator_name(unit, token, end));
            break;
        }
        if (token->kind == CW_TOKEN_LPAREN &&
            (token[1].kind == CW_TOKEN_STAR || token[1].kind == CW_TOKEN_AMPERSAND)) {
            token++;
            continue;
        }
        if (token->kind == CW_TOKEN_ENUM)
            is_unscoped_enum = token[1].kind != CW_TOKEN_CLASS && token[1].kind != CW_TOKEN_STRUCT;
        if (token->kind == CW_TOKEN_NAME && !(latest && cw_is_spelled(token, "final")))
            latest = token->name;
        if (ends_name(token) && latest) {
            CW_PUSH(&unit->arena, names, latest);
            latest = NULL;
        }
        if (token->kind == CW_TOKEN_LBRACE && is_unscoped_enum)
            add_enumerators(unit, &names, token);

        if (token->kind == CW_TOKEN_LPAREN || token->kind == CW_TOKEN_RPAREN)
            break;
        if (token->kind == CW_TOKEN_COLON || token->kind == CW_TOKEN_ASSIGN)
            token = skip_to(token, end, token->kind == CW_TOKEN_COLON ? CW_TOKEN_LBRACE : CW_TOKEN_COMMA);
        else
            token = next_token(token, end);
    }
    return names;
}
