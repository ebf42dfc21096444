// #define and #undef: from a directive's tokens to a macro.
#include "src/preprocess/state.h"

#include <limits.h>
#include <string.h>

typedef struct definer {
    cw_preprocessor *pp;
    cw_macro macro;
    cw_map parameters; // from a name to its number
} definer;

bool cw_is_defined(const cw_preprocessor *pp, const cw_name *name)
{
    const cw_macro *macro = cw_find_macro(pp, name);
    return macro && !macro->is_implicit;
}

static bool is_same_item(const cw_macro_item *a, const cw_macro_item *b)
{
    return a->parameter == b->parameter && a->option_end == b->option_end &&
           a->is_stringized == b->is_stringized && a->follows_paste == b->follows_paste &&
           a->token.length == b->token.length &&
           memcmp(a->token.text, b->token.text, (size_t)a->token.length) == 0;
}

static bool is_same_macro(const cw_macro *a, const cw_macro *b)
{
    if (a->item_count != b->item_count || a->parameter_count != b->parameter_count ||
        (a->kind && a->kind != b->kind))
        return false;
    for (int i = 0; a->items != b->items && i < a->item_count; i++)
        if (!is_same_item(&a->items[i], &b->items[i]))
            return false;
    return true;
}

// An undefined macro keeps its body, so that a later definition can be compared with it.
void cw_set_macro(cw_preprocessor *pp, cw_name *name, const cw_macro *macro)
{
    const cw_macro *previous = name->macro && name->macro->owner == pp ? name->macro : NULL;
    if (!macro && !previous)
        return;
    cw_macro *next = cw_copy(pp->arena, macro ? macro : previous, sizeof *next);
    next->kind = macro ? macro->kind : CW_MACRO_UNDEFINED;
    next->owner = pp;
    next->is_disabled = false;
    if (previous && macro && !previous->is_implicit)
        next->is_redefined = previous->is_redefined || !is_same_macro(previous, macro);
    name->macro = next;
}

static int parameter_number(const definer *definer, const cw_token *token)
{
    const int *number = token->name ? cw_map_get(&definer->parameters, token->name) : NULL;
    return number ? *number : 0;
}

static void add_parameter(definer *definer, const cw_token *at, const cw_name *name)
{
    cw_preprocessor *pp = definer->pp;
    if (cw_map_get(&definer->parameters, name))
        cw_fail(pp->unit, cw_keep_token(pp, at), "the macro has two parameters named '%s'", name->text);
    int number = ++definer->macro.parameter_count;
    cw_map_put(pp->arena, &definer->parameters, name, cw_copy(pp->arena, &number, sizeof number));
}

// `token` is the `(`. Returns what follows the `)`.
static const cw_token *read_parameters(definer *definer, const cw_token *token)
{
    cw_preprocessor *pp = definer->pp;
    if (token[1].kind == CW_TOKEN_RPAREN)
        return token + 2;
    do {
        token++;
        if (token->kind != CW_TOKEN_NAME && token->kind != CW_TOKEN_ELLIPSIS)
            cw_fail(pp->unit, cw_keep_token(pp, token), "expected the name of a macro parameter");
        add_parameter(definer, token, token->name ? token->name : cw_intern_string(pp->unit, "__VA_ARGS__"));
        token += token->kind == CW_TOKEN_NAME;
        definer->macro.is_variadic = token->kind == CW_TOKEN_ELLIPSIS;
        token += definer->macro.is_variadic;
    } while (token->kind == CW_TOKEN_COMMA && !definer->macro.is_variadic);
    if (token->kind != CW_TOKEN_RPAREN)
        cw_fail(pp->unit, cw_keep_token(pp, token), "expected ')' after the macro's parameters");
    return token + 1;
}

static const cw_token *option_end(cw_preprocessor *pp, const cw_token *option)
{
    int depth = 0;
    for (const cw_token *token = option + 1; option[1].kind == CW_TOKEN_LPAREN && token->kind; token++) {
        depth += (token->kind == CW_TOKEN_LPAREN) - (token->kind == CW_TOKEN_RPAREN);
        if (token->name == option->name)
            cw_fail(pp->unit, cw_keep_token(pp, token), "__VA_OPT__ cannot stand inside another");
        if (depth == 0)
            return token;
    }
    cw_fail(pp->unit, cw_keep_token(pp, option), "__VA_OPT__ needs its contents in parentheses");
}

static void read_items(definer *definer, const cw_token *token, const cw_token *end)
{
    cw_preprocessor *pp = definer->pp;
    cw_guard_stack(pp->unit, NULL);
    for (int previous = -1; token < end; token++) {
        cw_macro_item item = {.follows_paste = token->kind == CW_TOKEN_PASTE};
        if (item.follows_paste && (previous < 0 || token + 1 == end))
            cw_fail(pp->unit, cw_keep_token(pp, token), "'##' needs a token on each side");
        if (item.follows_paste)
            pp->items.items[previous].precedes_paste = true;
        const cw_token *first = token += item.follows_paste;
        item.is_stringized = token->kind == CW_TOKEN_HASH && definer->macro.kind == CW_MACRO_FUNCTION;
        token += item.is_stringized;
        item.token = *token;
        cw_take_leading(&item.token, first);
        item.parameter = parameter_number(definer, token);
        bool is_option = definer->macro.is_variadic && cw_is_spelled(token, "__VA_OPT__");
        if (item.is_stringized && !item.parameter && !is_option)
            cw_fail(pp->unit, cw_keep_token(pp, first), "'#' must be followed by a macro parameter");

        previous = pp->items.count;
        CW_PUSH(pp->arena, pp->items, item);
        if (is_option) {
            const cw_token *close = option_end(pp, token);
            read_items(definer, token + 2, close);
            pp->items.items[previous].option_end = pp->items.count;
            token = close;
        }
    }
}

// Drops comments and alignment. A function-like macro keeps its line breaks, indented relative to its
// outermost line, so that a block of statements still reads as one where it is expanded.
static void tidy_spacing(cw_preprocessor *pp, bool keeps_lines)
{
    int margin = INT_MAX;
    for (int i = 0; i < pp->items.count; i++) {
        int indentation = cw_indentation(&pp->items.items[i].token);
        margin = indentation >= 0 && indentation < margin ? indentation : margin;
    }
    for (int i = 0; i < pp->items.count; i++) {
        cw_token *token = &pp->items.items[i].token;
        int indentation = keeps_lines ? cw_indentation(token) : -1;
        if (indentation >= 0) {
            const char *blanks = token->leading + token->leading_length - (indentation - margin);
            token->leading = cw_format(pp->arena, "\n%.*s", indentation - margin, blanks);
            token->leading_length = 1 + indentation - margin;
            token->flags |= CW_STARTS_MACRO_LINE;
        } else {
            token->leading = " ";
            token->leading_length = token->flags & CW_FOLLOWS_SPACE ? 1 : 0;
        }
    }
}

void cw_define_macro(cw_preprocessor *pp, const cw_token *line)
{
    cw_name *name = line->name;
    const cw_macro *previous = cw_find_macro(pp, name);
    if (previous && pp->defines_implicitly)
        return;
    definer definer = {.pp = pp};
    cw_macro *macro = &definer.macro;
    *macro = (cw_macro){CW_MACRO_OBJECT, cw_keep_token(pp, line), .is_implicit = pp->defines_implicitly};

    const cw_token *body = line + 1;
    if (body->kind == CW_TOKEN_LPAREN && !(body->flags & CW_FOLLOWS_SPACE)) {
        macro->kind = CW_MACRO_FUNCTION;
        body = read_parameters(&definer, body);
    }
    pp->items.count = 0;
    read_items(&definer, body, &pp->line.items[pp->line.count - 1]);
    tidy_spacing(pp, macro->kind == CW_MACRO_FUNCTION);
    macro->item_count = pp->items.count;
    macro->items = cw_copy(pp->arena, pp->items.items, sizeof(cw_macro_item) * (size_t)macro->item_count);
    if (macro->kind == CW_MACRO_OBJECT && macro->item_count == 1 && body->name == name)
        macro->kind = CW_MACRO_INERT;

    if (previous && !previous->definition->file->is_builtin && !line->file->is_builtin &&
        !is_same_macro(previous, macro))
        cw_warn(pp->unit, macro->definition, "macro '%s' is redefined; it was defined at %s:%d", name->text,
                previous->definition->file->path, previous->definition->line);
    cw_set_macro(pp, name, macro);
}

void cw_define_special_macros(cw_preprocessor *pp)
{
    static const cw_file file = {.path = "<built-in>", .text = "", .is_builtin = true};
    static const cw_token definition = {.text = "", .leading = "", .line = 1, .column = 1, .file = &file};
    static const struct {
        const char *name;
        cw_macro_kind kind;
    } macros[] = {
        {"__FILE__", CW_MACRO_FILE},
        {"__LINE__", CW_MACRO_LINE},
        {"__COUNTER__", CW_MACRO_COUNTER},
        {"_Pragma", CW_MACRO_PRAGMA},
    };
    for (int i = 0; i < CW_COUNT(macros); i++)
        cw_set_macro(pp, cw_intern_string(pp->unit, macros[i].name),
                     &(cw_macro){.kind = macros[i].kind, .definition = &definition});
}
