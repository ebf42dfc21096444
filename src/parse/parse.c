// From tokens to the syntax tree, one block at a time: outline it, let tree-sitter parse the outline, and
// queue the braces that it holds. The grammar says whether those hold declarations or statements.
#include "src/base/limits.h"
#include "src/parse/declared.h"
#include "src/parse/outline.h"
#include "src/preprocess/preprocess.h"

#include <string.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_crosswarp(void);

// The grammar's rules that are no kind of cw_syntax.
enum { DECLARATION_LIST = CW_SYNTAX_ERROR + 1, FUNCTION_BODY, ELSE_CLAUSE, DO_CONDITION, UNTERMINATED };

static const struct {
    const char *name;
    int role;
} rules[] = {
    {"block", CW_SYNTAX_BLOCK},
    {"declaration", CW_SYNTAX_RUN},
    {"function_definition", CW_SYNTAX_RUN},
    {"simple_statement", CW_SYNTAX_RUN},
    {"namespace_definition", CW_SYNTAX_NAMESPACE},
    {"linkage_specification", CW_SYNTAX_LINKAGE},
    {"access_specifier", CW_SYNTAX_ACCESS},
    {"pragma", CW_SYNTAX_PRAGMA},
    {"if_statement", CW_SYNTAX_IF},
    {"switch_statement", CW_SYNTAX_SWITCH},
    {"while_statement", CW_SYNTAX_WHILE},
    {"do_statement", CW_SYNTAX_DO},
    {"for_statement", CW_SYNTAX_FOR},
    {"case_statement", CW_SYNTAX_CASE},
    {"default_statement", CW_SYNTAX_DEFAULT},
    {"labeled_statement", CW_SYNTAX_LABEL},
    {"break_statement", CW_SYNTAX_BREAK},
    {"continue_statement", CW_SYNTAX_CONTINUE},
    {"return_statement", CW_SYNTAX_RETURN},
    {"goto_statement", CW_SYNTAX_GOTO},
    {"misplaced_keyword", CW_SYNTAX_ERROR},
    {"declaration_list", DECLARATION_LIST},
    {"function_body", FUNCTION_BODY},
    {"else_clause", ELSE_CLAUSE},
    {"do_condition", DO_CONDITION},
    {"unterminated", UNTERMINATED},
};

typedef struct pending_block {
    cw_syntax *block;
    cw_token *first, *end;
    bool holds_statements;
    int depth;           // of the statements around it
    bool is_in_function; // a local class's methods run wherever their function does
} pending_block;

typedef struct cw_parser {
    cw_unit *unit;
    int *roles; // by symbol
    CW_LIST(pending_block) queue;
    pending_block current;
    cw_outline outline;

    TSParser *tree_sitter;
    TSTree *tree; // of the current block; `cursor` lives as long as it does
    TSTreeCursor cursor;
} parser;

static void release_tree(parser *p)
{
    if (!p->tree)
        return;
    ts_tree_cursor_delete(&p->cursor);
    ts_tree_delete(p->tree);
    p->tree = NULL;
}

static void release_parser(parser *p)
{
    release_tree(p);
    ts_parser_delete(p->tree_sitter);
}

static parser *parser_of(cw_unit *unit)
{
    if (unit->parser)
        return unit->parser;
    const TSLanguage *language = tree_sitter_crosswarp();
    parser *p = CW_NEW(&unit->arena, parser);
    p->unit = unit;
    p->roles = CW_NEW_ARRAY(&unit->arena, int, ts_language_symbol_count(language));
    for (int i = 0; i < CW_COUNT(rules); i++)
        p->roles[ts_language_symbol_for_name(language, rules[i].name, (uint32_t)strlen(rules[i].name),
                                             true)] = rules[i].role;
    p->tree_sitter = ts_parser_new();
    unit->parser = p;
    unit->release_parser = release_parser;
    if (!ts_parser_set_language(p->tree_sitter, language))
        cw_abandon(unit, NULL, "the installed tree-sitter library cannot load the grammar");
    return p;
}

static cw_syntax *new_syntax(parser *p, int kind, const cw_token *first, const cw_token *last,
                             cw_syntax *parent)
{
    cw_syntax *syntax = CW_NEW(&p->unit->arena, cw_syntax);
    *syntax = (cw_syntax){.kind = (cw_syntax_kind)kind, .first = first, .last = last, .parent = parent};
    return syntax;
}

static bool is_own_attribute(const cw_token *token)
{
    for (const cw_token *word = token + 1; word < token->partner; word++)
        if (cw_is_spelled(word, "cw") && (word[1].kind == CW_TOKEN_SCOPE || word[1].kind == CW_TOKEN_COLON))
            return true;
    return false;
}

static bool may_run_on_device(const cw_token *token, const cw_token *body)
{
    for (; token < body; token = token->partner ? token->partner + 1 : token + 1)
        if (token->kind == CW_TOKEN_GLOBAL || token->kind == CW_TOKEN_DEVICE ||
            token->kind == CW_TOKEN_CONSTEXPR ||
            (token->kind == CW_TOKEN_LBRACKET && is_own_attribute(token)))
            return true;
    return false;
}

static void skip_host_body(parser *p, cw_syntax *body)
{
    body->is_skipped = true;
    cw_declared_names names = cw_find_declared_names(p->unit, body->parent);
    if (names.count)
        cw_add_remark(p->unit, body->parent->first, "skipped", "'%s' is a host function",
                      names.items[0]->text);
    else
        cw_add_remark(p->unit, body->parent->first, "skipped", "this is a host function");
}

static cw_syntax *add_block(parser *p, cw_token *brace, int role, cw_syntax *parent)
{
    cw_syntax *block = brace->syntax = new_syntax(p, CW_SYNTAX_BLOCK, brace, brace->partner, parent);
    bool holds_statements = role != DECLARATION_LIST;
    bool is_body = role == FUNCTION_BODY && brace->partner == parent->last;
    if (is_body && !p->current.is_in_function && !brace->file->is_builtin &&
        !may_run_on_device(parent->first, brace))
        skip_host_body(p, block);
    else if (brace + 1 < brace->partner)
        CW_PUSH(&p->unit->arena, p->queue,
                (pending_block){block, brace + 1, brace + (brace->partner - brace), holds_statements,
                                p->current.depth, holds_statements || p->current.is_in_function});
    return block;
}

// Braces inside other brackets are not in the outline. No class is defined there.
static void add_enclosed_blocks(parser *p, cw_token *token, const cw_token *end, cw_syntax *parent)
{
    for (; token < end; token++) {
        if (token->kind != CW_TOKEN_LBRACE)
            continue;
        if (!token->syntax)
            add_block(p, token, CW_SYNTAX_BLOCK, parent);
        token += token->partner - token;
    }
}

static void set_error(parser *p, cw_syntax *syntax, const cw_token *at, const char *expected)
{
    if (syntax->error)
        return;
    syntax->kind = CW_SYNTAX_ERROR;
    syntax->error = cw_new_error(p->unit, at, "expected %s after '%.*s'", expected, at->length, at->text);
}

static void explain_misplaced_keyword(parser *p, cw_syntax *syntax)
{
    const cw_token *keyword = syntax->first;
    if (keyword->kind == CW_TOKEN_ELSE)
        syntax->error = cw_new_error(p->unit, keyword, "'else' without an 'if' before it");
    else if (keyword->kind >= CW_TOKEN_PRIVATE && keyword->kind <= CW_TOKEN_PUBLIC)
        syntax->error = cw_new_error(p->unit, keyword, "'%s' outside a class", keyword->name->text);
    else
        set_error(p, syntax, syntax->last, "'('");
}

// The grammar lets parts be absent, so that an error stays where it is.
static void check_parts(parser *p, cw_syntax *syntax)
{
    const cw_token *first = syntax->first, *last = syntax->last;
    switch (syntax->kind) {
    case CW_SYNTAX_IF:
    case CW_SYNTAX_SWITCH:
    case CW_SYNTAX_WHILE:
    case CW_SYNTAX_FOR:
        syntax->head = first + 1 + (first[1].kind == CW_TOKEN_CONSTEXPR);
        if (!syntax->body)
            set_error(p, syntax, syntax->head->partner, "a statement");
        break;
    case CW_SYNTAX_DO:
        if (!syntax->head)
            set_error(p, syntax, last, syntax->body ? "'while'" : "a statement");
        break;
    case CW_SYNTAX_CASE:
    case CW_SYNTAX_DEFAULT:
    case CW_SYNTAX_LABEL: // nvcc lets a label end a block
        syntax->body = syntax->body ? syntax->body : new_syntax(p, CW_SYNTAX_BLOCK, last + 1, last, syntax);
        break;
    case CW_SYNTAX_GOTO:
        if (last != first + 2)
            set_error(p, syntax, first, "the name of a label");
        break;
    default: break;
    }
}

typedef struct span {
    int role;
    cw_token *first, *last;
} span;

static span current_span(const parser *p)
{
    TSNode node = ts_tree_cursor_current_node(&p->cursor);
    cw_token **tokens = p->outline.tokens.items;
    return (span){p->roles[ts_node_symbol(node)], tokens[ts_node_start_byte(node)],
                  tokens[ts_node_end_byte(node)] - 1};
}

static bool is_at_rule(const parser *p)
{
    return ts_node_is_named(ts_tree_cursor_current_node(&p->cursor));
}

static bool go_to_next_child(parser *p)
{
    while (ts_tree_cursor_goto_next_sibling(&p->cursor))
        if (is_at_rule(p))
            return true;
    ts_tree_cursor_goto_parent(&p->cursor);
    return false;
}

// Like go_to_next_child, it leaves the cursor at the parent if there is none.
static bool go_to_first_child(parser *p)
{
    return ts_node_named_child_count(ts_tree_cursor_current_node(&p->cursor)) &&
           ts_tree_cursor_goto_first_child(&p->cursor) && (is_at_rule(p) || go_to_next_child(p));
}

static cw_syntax *convert(parser *p, cw_syntax *parent);

static void convert_else(parser *p, cw_syntax *statement, const cw_token *keyword)
{
    for (bool more = go_to_first_child(p); more; more = go_to_next_child(p))
        statement->otherwise = convert(p, statement);
    if (!statement->otherwise)
        set_error(p, statement, keyword, "a statement");
}

static void convert_do_condition(parser *p, cw_syntax *statement, span condition)
{
    statement->head = condition.first + 1;
    if (condition.last->kind != CW_TOKEN_SEMICOLON)
        set_error(p, statement, condition.last, condition.last == condition.first ? "'('" : "';'");
    add_enclosed_blocks(p, condition.first, condition.last, statement);
}

static cw_syntax *convert(parser *p, cw_syntax *parent)
{
    span whole = current_span(p);
    if (whole.role == CW_SYNTAX_BLOCK || whole.role == DECLARATION_LIST || whole.role == FUNCTION_BODY)
        return add_block(p, whole.first, whole.role, parent);

    cw_syntax *syntax = new_syntax(p, whole.role == UNTERMINATED ? CW_SYNTAX_ERROR : whole.role, whole.first,
                                   whole.last, parent);
    bool has_body =
        whole.role != CW_SYNTAX_RUN && whole.role != CW_SYNTAX_RETURN && whole.role != UNTERMINATED;
    cw_token *rest = whole.first;
    if (++p->current.depth > CW_MAX_STATEMENT_DEPTH)
        cw_abandon(p->unit, whole.first, "statements are nested too deeply: the limit is %d",
                   CW_MAX_STATEMENT_DEPTH);
    for (bool more = go_to_first_child(p); more; more = go_to_next_child(p)) {
        span part = current_span(p);
        add_enclosed_blocks(p, rest, part.first, syntax);
        rest = part.last + 1;
        if (part.role == ELSE_CLAUSE)
            convert_else(p, syntax, part.first);
        else if (part.role == DO_CONDITION)
            convert_do_condition(p, syntax, part);
        else if (has_body && (whole.role != CW_SYNTAX_CASE || part.last == whole.last))
            syntax->body = convert(p, syntax);
        else
            convert(p, syntax);
    }
    add_enclosed_blocks(p, rest, whole.last, syntax);
    p->current.depth--;

    bool lacks_colon = whole.first->kind == CW_TOKEN_CASE || whole.first->kind == CW_TOKEN_DEFAULT;
    if (whole.role == UNTERMINATED)
        set_error(p, syntax, whole.last, lacks_colon ? "':'" : "';'");
    else if (whole.role == CW_SYNTAX_ERROR)
        explain_misplaced_keyword(p, syntax);
    else
        check_parts(p, syntax);
    return syntax;
}

static void parse_block(parser *p)
{
    const pending_block *job = &p->current;
    cw_write_outline(&p->unit->arena, &p->outline, job->first, job->end, job->holds_statements);
    p->tree =
        ts_parser_parse_string(p->tree_sitter, NULL, p->outline.text.bytes, (uint32_t)p->outline.text.length);
    TSNode root = ts_tree_root_node(p->tree);
    p->cursor = ts_tree_cursor_new(root);
    if (ts_node_has_error(root))
        cw_abandon(p->unit, job->first,
                   "internal error: the grammar does not cover the code that starts here");
    if (job->holds_statements)
        go_to_first_child(p);
    for (bool more = go_to_first_child(p); more; more = go_to_next_child(p))
        CW_PUSH(&p->unit->arena, job->block->children, convert(p, job->block));
    release_tree(p);
}

cw_syntax *cw_parse(cw_unit *unit, cw_token *tokens)
{
    cw_match_brackets(unit, tokens);
    cw_token *end = tokens;
    while (end->kind != CW_TOKEN_END)
        end += end->partner ? end->partner - end + 1 : 1;

    parser *p = parser_of(unit);
    cw_syntax *file = new_syntax(p, CW_SYNTAX_BLOCK, tokens, end, NULL);
    p->queue.count = 0;
    if (tokens < end)
        CW_PUSH(&unit->arena, p->queue, (pending_block){file, tokens, end, false, 0, false});
    CW_EACH (job, p->queue) {
        p->current = job;
        parse_block(p);
    }
    return file;
}
