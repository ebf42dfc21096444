// Friend declarations that define nothing. They are not read as declarations: only who they name matters.
#include "src/check/declarations/declarations.h"

static void trust(cw_checker *c, cw_record *record, const void *name_or_entity)
{
    cw_map_put(c->arena, &record->check->trusted, name_or_entity, record);
}

static void trust_type(cw_checker *c, void *record)
{
    const cw_type *type = cw_read_specifiers(c).type;
    if (type && type->record)
        trust(c, record, &type->record->entity);
}

// The name that a `(` or `<` follows, if this token starts one.
static cw_name *function_name_at(cw_checker *c, const cw_token *token)
{
    cw_token_kind next = token[1].kind;
    if (token->kind == CW_TOKEN_OPERATOR && next >= CW_TOKEN_LPAREN && next <= CW_TOKEN_DECREMENT)
        return cw_operator_name(c, next);
    return token->kind == CW_TOKEN_NAME && (next == CW_TOKEN_LPAREN || next == CW_TOKEN_LESS) ? token->name
                                                                                              : NULL;
}

void cw_note_friend(cw_checker *c, cw_record *record, const cw_syntax *run)
{
    const cw_token *token = run->first;
    while (token < run->last && token->kind != CW_TOKEN_FRIEND)
        token = cw_token_after(token);
    if (token >= run->last || run->last->kind != CW_TOKEN_SEMICOLON)
        return;

    bool has_key = token[1].kind == CW_TOKEN_CLASS || token[1].kind == CW_TOKEN_STRUCT ||
                   token[1].kind == CW_TOKEN_UNION;
    bool has_parameters = false;
    for (; token < run->last; token = cw_token_after(token)) {
        cw_name *name = function_name_at(c, token);
        if (name)
            cw_map_put(c->arena, &record->check->friend_names, name, record);
        if (has_key && token + 1 == run->last && token->name)
            trust(c, record, token->name);
        has_parameters |= token->kind == CW_TOKEN_LPAREN && token[-1].kind != CW_TOKEN_DECLTYPE;
    }
    if (has_key || has_parameters)
        return;
    cw_site site = c->site;
    cw_seek(c, run->first);
    cw_attempt(c, trust_type, record);
    c->site = site;
}

// Only a friend such as `friend T;` is known exactly. The others share their right with their namesakes.
bool cw_is_friend(const cw_record *record, const cw_entity *entity)
{
    const struct cw_record_check *check = record->check;
    return cw_map_get(&check->trusted, entity) ||
           (entity->name &&
            (cw_map_get(&check->trusted, entity->name) || cw_map_get(&check->friend_names, entity->name)));
}
