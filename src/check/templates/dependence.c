// Whether a piece of a template depends on its parameters. An instance is read with the arguments in place,
// so only the spelling still shows that. What is in doubt counts as dependent.
#include "src/check/declarations/declarations.h"

// Declarators share their specifiers, and operands nest, so the same tokens are asked about again and again.
typedef struct scan {
    const cw_scope *scope;
    const cw_token *end; // up to which nothing depends
} scan;

// What the name means inside the template; NULL if it is declared outside.
static const cw_symbol *inner_meaning(const cw_checker *c, const cw_name *name)
{
    for (const cw_scope *scope = c->site.scope; scope->in_template; scope = scope->parent) {
        const cw_symbol *symbol = cw_map_get(&scope->symbols, name);
        if (symbol)
            return symbol;
    }
    return NULL;
}

static bool is_member_name(const cw_token *token)
{
    cw_token_kind before = token[-1].kind;
    return before == CW_TOKEN_DOT || before == CW_TOKEN_ARROW || before == CW_TOKEN_SCOPE;
}

static bool starts_lambda(const cw_token *token)
{
    cw_token_kind before = token[-1].kind;
    return token->kind == CW_TOKEN_LBRACKET &&
           (before == CW_TOKEN_LPAREN || before == CW_TOKEN_COMMA || before == CW_TOKEN_ASSIGN);
}

static bool depends(const cw_checker *c, const cw_token *token)
{
    if (token->kind != CW_TOKEN_NAME)
        return token->kind == CW_TOKEN_THIS || token->kind == CW_TOKEN_AUTO || starts_lambda(token);
    const cw_symbol *symbol = is_member_name(token) ? NULL : inner_meaning(c, token->name);
    return symbol && !symbol->is_independent;
}

bool cw_is_independent(cw_checker *c, const cw_token *first, const cw_token *end)
{
    enum { WORTH_KEEPING = 32 };
    if (!c->site.scope->in_template)
        return true;
    if (!first)
        return false;
    const cw_token *token = first;
    while (token < end && !depends(c, token)) {
        const scan *known = cw_map_get(&c->scanned, token);
        token = known && known->scope == c->site.scope ? known->end : token + 1;
    }
    if (token - first > WORTH_KEEPING)
        cw_map_put(c->arena, &c->scanned, first,
                   cw_copy(c->arena, &(scan){c->site.scope, token}, sizeof(scan)));
    return token >= end;
}

bool cw_has_independent_type(cw_checker *c, const cw_node *node)
{
    if (!node->first)
        return false;
    // `Type(value)` and `Type{value}` have that type whatever the value.
    const cw_token *open = node->last->partner;
    bool is_made = open == node->first + 1 && node->type && node->type->record &&
                   node->first->name == node->type->record->entity.name && !node->type->record->check->origin;
    return cw_is_independent(c, node->first, is_made ? open : node->last + 1);
}
