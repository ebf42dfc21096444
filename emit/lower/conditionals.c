// &&, || and ?:. They stay expressions unless an operand that may be skipped needs statements:
//
//     a && f(T())   ->   bool condition = a;  if (condition) { tmp = T_make(); condition = f(&tmp); }
#include "emit/lower/lowering.h"

// Counts down from the most nodes that are worth a look, so that a long chain of conditions stays linear.
static bool check_constant(void *state, cw_node *node)
{
    int *allowance = state;
    bool is_named = node->kind == CW_NODE_VARIABLE && node->variable->value;
    bool is_operator =
        node->kind == CW_NODE_CAST || node->kind == CW_NODE_UNARY || node->kind == CW_NODE_BINARY;
    *allowance = is_named || is_operator || cw_is_literal(node) ? *allowance - 1 : 0;
    return *allowance > 0;
}

bool cw_is_settled(cw_body *body, const cw_node *condition, bool *truth)
{
    bool is_generic = false;
    int allowance = 32;
    for (const cw_entity *entity = body->instance ? &body->instance->source->entity : NULL; entity;
         entity = entity->parent)
        is_generic |= entity->is_instance || entity->is_builtin;
    if (is_generic)
        cw_walk(body->unit, (cw_node *)condition, check_constant, &allowance);
    const cw_node *value =
        is_generic && allowance > 0 ? cw_fold(body->lowering->module->program, condition) : NULL;
    *truth = value && value->integer;
    return value;
}

static cw_node_list *begin_branch(cw_body *body, cw_node_list *statements)
{
    body->full->conditional_depth++;
    return cw_redirect(body, statements);
}

static void end_branch(cw_body *body, cw_node_list *outer)
{
    body->full->conditional_depth--;
    cw_redirect(body, outer);
}

// For CW_USE_PLACE, returns the address.
static cw_node *lower_branch(cw_body *body, const cw_node *node, cw_use use, cw_node_list *statements)
{
    cw_node_list *outer = begin_branch(body, statements);
    cw_node *plain = NULL;
    if (use == CW_USE_NOTHING)
        cw_lower_discarded(body, node);
    else if (use == CW_USE_VALUE)
        plain = cw_lower_value(body, node);
    else
        plain = cw_take_address(body, cw_lower_place(body, node));
    end_branch(body, outer);
    return plain;
}

static void emit_if(cw_body *body, cw_node *condition, cw_node_list then, cw_node_list otherwise)
{
    cw_unit *unit = body->unit;
    if (then.count)
        cw_emit_statement(body, cw_c_new_if(unit, condition, then, otherwise));
    else if (otherwise.count)
        cw_emit_statement(body, cw_c_new_if(unit, cw_c_new_not(unit, condition), otherwise, then));
    else
        cw_emit_effects(body, condition);
}

static void add_assignment(cw_unit *unit, cw_node_list *statements, cw_variable *variable, cw_node *value)
{
    CW_PUSH(&unit->arena, *statements,
            cw_new_statement(unit, cw_new_assign(unit, cw_new_use(unit, value->at, variable), value)));
}

cw_node *cw_lower_logical(cw_body *body, const cw_node *node, cw_use use)
{
    cw_unit *unit = body->unit;
    const cw_type *truth = cw_basic_type(CW_TYPE_BOOL);
    bool is_true = false;
    if (use == CW_USE_VALUE && cw_is_settled(body, node->left, &is_true))
        return is_true == (node->op == CW_TOKEN_AND) ? cw_lower_value(body, node->right)
                                                     : cw_new_integer(unit, node->at, truth, is_true);
    cw_node *left = cw_lower_value(body, node->left);
    if (use == CW_USE_VALUE && cw_is_settled(body, node->right, &is_true) &&
        is_true == (node->op == CW_TOKEN_AND))
        return left;
    cw_node_list statements = {0}, nothing = {0};
    cw_node *right = lower_branch(body, node->right, use, &statements);
    if (use == CW_USE_VALUE && !statements.count) {
        cw_node *plain = cw_new_binary(unit, node->op, truth, left, right);
        plain->at = node->at;
        return plain;
    }

    cw_variable *result = NULL;
    if (use == CW_USE_VALUE) {
        result = cw_new_scratch(body, node->at, "condition", truth);
        cw_emit_statement(body, cw_new_declare(unit, result, left));
        add_assignment(unit, &statements, result, right);
        left = cw_new_use(unit, node->at, result);
    }
    bool is_and = node->op == CW_TOKEN_AND;
    emit_if(body, left, is_and ? statements : nothing, is_and ? nothing : statements);
    return result ? cw_new_use(unit, node->at, result) : NULL;
}

cw_node *cw_lower_conditional(cw_body *body, const cw_node *node, cw_use use)
{
    cw_unit *unit = body->unit;
    bool is_true = false;
    if (use == CW_USE_VALUE && cw_is_settled(body, node->condition, &is_true))
        return cw_lower_value(body, is_true ? node->then : node->otherwise);
    cw_node *condition = cw_lower_value(body, node->condition);
    cw_node_list then_statements = {0}, other_statements = {0};
    cw_node *then = lower_branch(body, node->then, use, &then_statements);
    cw_node *otherwise = lower_branch(body, node->otherwise, use, &other_statements);
    if (use == CW_USE_NOTHING) {
        emit_if(body, condition, then_statements, other_statements);
        return NULL;
    }

    const cw_type *type = cw_lower_type(body->lowering, node->type);
    type = use == CW_USE_PLACE ? cw_pointer_to(unit, type) : cw_unqualified(unit, type);
    cw_node *plain = NULL;
    if (then_statements.count || other_statements.count) {
        cw_variable *result = cw_new_scratch(body, node->at, "chosen", type);
        cw_emit_statement(body, cw_new_declare(unit, result, NULL));
        add_assignment(unit, &then_statements, result, then);
        add_assignment(unit, &other_statements, result, otherwise);
        emit_if(body, condition, then_statements, other_statements);
        plain = cw_new_use(unit, node->at, result);
    } else {
        plain = cw_new_unary(unit, CW_NODE_CONDITIONAL, type, condition);
        plain->then = then;
        plain->otherwise = otherwise;
    }
    return use == CW_USE_PLACE ? cw_new_dereference(unit, plain) : plain;
}

void cw_build_conditional(cw_body *body, const cw_node *place, const cw_node *node)
{
    cw_node *condition = cw_lower_value(body, node->condition);
    cw_node_list arms[2] = {{0}, {0}};
    for (int i = 0; i < 2; i++) {
        cw_node_list *outer = begin_branch(body, &arms[i]);
        cw_build(body, place, i ? node->otherwise : node->then);
        end_branch(body, outer);
    }
    emit_if(body, condition, arms[0], arms[1]);
}
