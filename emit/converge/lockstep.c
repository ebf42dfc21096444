// Older code relies on a warp running each instruction in step, and says so only by making shared memory
// volatile. No target promises that today, so the warp is made to wait wherever the order could show:
//
//     s[t] += s[t + 16];      ->      s[t] += __cw_in_step(s[t + 16]);
//                                     wavebarrier();
#include "emit/converge/aliases.h"
#include "emit/converge/converge.h"
#include "emit/converge/probe.h"

// What may have happened to shared memory since the warp last waited.
enum { READ_VOLATILE = 1, WRITTEN = 2, UPDATED_ATOMICALLY = 4, ANYTHING = 7 };

typedef struct finder {
    cw_unit *unit;
    cw_aliases *aliases;
    cw_function *function;
    cw_lockstep_list found;
} finder;

// The accesses in the expressions of one statement.
typedef struct accesses {
    int volatile_reads, volatile_stores;
    int calls;
    bool stores, has_atomic;
    cw_node_list values;
} accesses;

static void scan(finder *f, cw_node *node, accesses *seen);

// Computing an address reads only the pointers and indices in it.
static void scan_address(finder *f, cw_node *place, accesses *seen)
{
    while (place->kind == CW_NODE_MEMBER)
        place = place->operand;
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        scan(f, place->children[i], seen);
}

static void finish_first(finder *f, cw_node *value, accesses *seen)
{
    if (cw_is_scalar(value->type))
        CW_PUSH(&f->unit->arena, seen->values, value);
}

// An operand of a volatile store. A function may read volatile memory too.
static void scan_operand(finder *f, cw_node *operand, accesses *seen)
{
    int earlier = seen->volatile_reads + seen->calls;
    scan(f, operand, seen);
    if (seen->volatile_reads + seen->calls > earlier)
        finish_first(f, operand, seen);
}

static void scan_store(finder *f, cw_node *node, accesses *seen)
{
    seen->stores |= cw_may_lie_in_shared(f->aliases, node->left);
    if (!cw_is_volatile_shared(f->aliases, node->left)) {
        scan(f, node->right, seen);
        scan_address(f, node->left, seen);
        return;
    }
    scan_operand(f, node->right, seen);
    cw_node *place = node->left;
    while (place->kind == CW_NODE_MEMBER)
        place = place->operand;
    if (place->kind == CW_NODE_DEREFERENCE && place->is_implicit && place->operand->kind == CW_NODE_CALL) {
        place = place->operand;
        seen->calls++;
    }
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        scan_operand(f, place->children[i], seen);
    // An argument that a reference is bound to must stay that object.
    CW_EACH (argument, place->list)
        (argument->type->kind == CW_TYPE_POINTER ? scan : scan_operand)(f, argument, seen);
    seen->volatile_stores++;
    seen->volatile_reads += node->kind != CW_NODE_ASSIGN;
}

static void scan_comma(finder *f, cw_node *node, accesses *seen)
{
    int earlier = seen->volatile_stores;
    scan(f, node->left, seen);
    if (seen->volatile_stores > earlier)
        finish_first(f, node->left->kind == CW_NODE_COMMA ? node->left->right : node->left, seen);
    scan(f, node->right, seen);
}

static void scan(finder *f, cw_node *node, accesses *seen)
{
    if (!node)
        return;
    cw_guard_stack(f->unit, node->at);
    if (node->kind == CW_NODE_ASSIGN || node->kind == CW_NODE_COMPOUND || node->kind == CW_NODE_STEP) {
        scan_store(f, node, seen);
    } else if (node->kind == CW_NODE_ADDRESS || node->kind == CW_NODE_DECAY) {
        scan_address(f, node->operand, seen);
    } else if (node->kind == CW_NODE_COMMA) {
        scan_comma(f, node, seen);
    } else {
        seen->volatile_reads += cw_is_volatile_shared(f->aliases, node);
        bool is_call = node->kind == CW_NODE_CALL || node->kind == CW_NODE_CONSTRUCT;
        seen->calls += is_call && node->function && !node->function->entity.is_builtin;
        seen->has_atomic |=
            cw_is_atomic_call(node) && cw_may_point_to_shared(f->aliases, node->list.items[0]);
        for (int i = 0; i < CW_CHILD_COUNT; i++)
            scan(f, node->children[i], seen);
        CW_EACH (item, node->list)
            scan(f, item, seen);
    }
}

static bool is_wait(const cw_node *statement)
{
    static const char *const names[] = {"__sync", "sync", "barrier", "wavebarrier"};
    if (statement->kind != CW_NODE_EXPRESSION || statement->operand->kind != CW_NODE_CALL)
        return false;
    for (int i = 0; i < CW_COUNT(names); i++)
        if (cw_is_builtin_named(statement->operand->function, names[i]))
            return true;
    return false;
}

static unsigned visit_block(finder *f, cw_node *block, unsigned history, bool wait_follows);

static unsigned visit_parts(finder *f, cw_node *node, unsigned history, bool wait_follows)
{
    if (node->kind == CW_NODE_IF) {
        unsigned then = visit_block(f, node->then, history, wait_follows);
        return then | (node->otherwise ? visit_block(f, node->otherwise, history, wait_follows) : history);
    }
    if (node->kind == CW_NODE_WHILE || node->kind == CW_NODE_DO || node->kind == CW_NODE_FOR ||
        node->kind == CW_NODE_SWITCH) {
        // A loop that ends in a wait brings nothing round to its start.
        const cw_node_list body = node->body->list;
        bool ends_in_wait =
            node->kind != CW_NODE_SWITCH && body.count > 0 && is_wait(body.items[body.count - 1]);
        return history | visit_block(f, node->body, ends_in_wait ? history : ANYTHING, false);
    }
    return node->kind == CW_NODE_LABEL || node->kind == CW_NODE_CASE || node->kind == CW_NODE_DEFAULT
               ? ANYTHING
               : history;
}

// Returns the history after the statement.
static unsigned visit_statement(finder *f, cw_node *block, cw_node *node, unsigned history, bool wait_follows)
{
    if (node->kind == CW_NODE_BLOCK && !node->is_transparent)
        return visit_block(f, node, history, wait_follows);
    if (is_wait(node))
        return 0;

    accesses seen = {0};
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        if (node->children[i] && node->children[i]->kind != CW_NODE_BLOCK)
            scan(f, node->children[i], &seen);
    bool is_declaration = node->list.count > 0 && node->list.items[0]->kind == CW_NODE_DECLARE;
    if (is_declaration)
        scan(f, node, &seen);
    else if (node->kind == CW_NODE_BLOCK)
        return visit_block(f, node, history, wait_follows);

    unsigned conflicts = (seen.volatile_reads ? WRITTEN | UPDATED_ATOMICALLY : 0) |
                         (seen.volatile_stores ? READ_VOLATILE | UPDATED_ATOMICALLY : 0) |
                         (seen.has_atomic ? READ_VOLATILE : 0);
    cw_lockstep step = {
        .function = f->function,
        .block = block,
        .statement = node,
        .values = seen.values,
        .waits_before = history & conflicts,
        .waits_after = seen.volatile_stores && !wait_follows,
    };
    if (step.values.count || step.waits_before || step.waits_after)
        CW_PUSH(&f->unit->arena, f->found, step);

    if (step.waits_before)
        history = 0;
    history |= (seen.volatile_reads ? READ_VOLATILE : 0) | (seen.stores ? WRITTEN : 0) |
               (seen.has_atomic ? UPDATED_ATOMICALLY : 0) | (seen.calls ? ANYTHING : 0);
    history = visit_parts(f, node, history, wait_follows);
    return step.waits_after ? 0 : history;
}

static unsigned visit_block(finder *f, cw_node *block, unsigned history, bool wait_follows)
{
    cw_guard_stack(f->unit, block->at);
    CW_EACH (statement, block->list) {
        int next = statement_index + 1;
        history = visit_statement(f, block, statement, history,
                                  next < block->list.count ? is_wait(block->list.items[next]) : wait_follows);
    }
    return history;
}

static bool find_volatile(void *state, cw_node *node)
{
    bool *is_found = state;
    *is_found |= node->type && node->type->qualifiers & CW_VOLATILE;
    return !*is_found;
}

cw_lockstep_list cw_find_lockstep(cw_unit *unit, const cw_program *program)
{
    finder f = {.unit = unit};
    CW_EACH (function, program->functions) {
        bool has_volatile = false;
        if (function->body && !function->entity.is_builtin)
            cw_walk(unit, function->body, find_volatile, &has_volatile);
        if (!has_volatile)
            continue;
        if (!f.aliases)
            f.aliases = cw_find_aliases(unit, program);
        f.function = function;
        visit_block(&f, function->body, function->is_kernel ? 0 : ANYTHING, false);
    }
    return f.found;
}

static cw_node *new_wait(cw_unit *unit, cw_program *program, const cw_token *at)
{
    cw_function *wait = cw_require_builtin(program, at, "wavebarrier", (cw_type_list){0});
    return cw_new_statement(unit, cw_c_new_call(unit, at, wait, (cw_node_list){0}));
}

// The node keeps its place in the tree, and what it was moves inside it.
static cw_node *move_out(cw_unit *unit, const cw_node *node)
{
    return cw_copy(&unit->arena, node, sizeof *node);
}

static void make_wait(cw_unit *unit, cw_program *program, const cw_lockstep *step)
{
    const cw_token *at = step->statement->at;
    cw_add_remark(unit, at, "added", "the warp waits here, since it uses volatile shared memory in step");
    CW_EACH (value, step->values) {
        const cw_type *type = cw_unqualified(unit, value->type);
        cw_function *in_step = cw_require_builtin(program, at, "__cw_in_step", (cw_type_list){&type, 1, 1});
        *value = *cw_c_new_call(unit, at, in_step, CW_NODES(unit, move_out(unit, value)));
    }

    cw_node_list statements = {0};
    if (step->waits_before)
        CW_PUSH(&unit->arena, statements, new_wait(unit, program, at));
    CW_PUSH(&unit->arena, statements, move_out(unit, step->statement));
    if (step->waits_after)
        CW_PUSH(&unit->arena, statements, new_wait(unit, program, at));
    *step->statement = *cw_c_new_block(unit, at, statements);
    step->statement->is_transparent = true;
}

void cw_keep_in_step(cw_unit *unit, cw_program *program)
{
    cw_lockstep_list steps = cw_find_lockstep(unit, program);
    CW_EACH (step, steps)
        make_wait(unit, program, &step);
}
