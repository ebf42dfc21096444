// Finds threads that mean to meet at different call sites:
//
//     if (lane < 16) v = __shfl_sync(FULL, a, 16);
//     else           v = __shfl_sync(FULL, b, 0);
//
// Elsewhere than on CUDA one arm runs after the other, and they would not meet. The same shape is fine where
// whole warps, or for barriers whole blocks, take the same arm, so only a condition that is seen to depend on
// the thread counts.
#include "emit/converge/meetings.h"

#include "emit/converge/converge.h"

#include <string.h>

enum { MAX_CHASED = 200 };

// A call of each kind that some code reaches, or NULL.
typedef struct meetings {
    const cw_node *block, *whole_warp;
} meetings;

typedef struct searcher {
    cw_unit *unit;
    cw_probe probe;
    cw_map functions; // to their meetings
    int chased;
} searcher;

static meetings search(searcher *s, const cw_node *node);

static meetings either(meetings a, meetings b)
{
    return (meetings){a.block ? a.block : b.block, a.whole_warp ? a.whole_warp : b.whole_warp};
}

bool cw_ends_in_jump(const cw_node *block)
{
    cw_node_kind last =
        block->list.count > 0 ? block->list.items[block->list.count - 1]->kind : CW_NODE_BLOCK;
    return last == CW_NODE_RETURN || last == CW_NODE_BREAK || last == CW_NODE_CONTINUE ||
           last == CW_NODE_GOTO;
}

typedef enum answer { NO, YES, UNKNOWN } answer;

// Whether the value differs within some group of that many neighbouring threads.
static answer differs_within(searcher *s, const cw_node *expression, int group)
{
    int64_t first = 0;
    for (int thread = 0; thread < CW_PROBED_THREADS; thread++) {
        int64_t value = 0;
        s->probe.thread = thread;
        if (!cw_probe_value(&s->probe, expression, &value))
            return UNKNOWN;
        if (thread % group == 0)
            first = value;
        if (value != first)
            return YES;
    }
    return NO;
}

// Follows definitions and operands in search of threadIdx.
static bool depends_on_thread(searcher *s, const cw_node *node)
{
    if (!node || ++s->chased > MAX_CHASED)
        return false;
    if (node->kind == CW_NODE_THREAD_INDEX)
        return node->index == CW_THREAD_IDX;
    if (node->kind == CW_NODE_VARIABLE)
        return depends_on_thread(s, cw_probe_definition(&s->probe, node->variable));
    if (node->kind == CW_NODE_CALL)
        return cw_is_builtin_named(node->function, "laneid") ||
               depends_on_thread(s, cw_only_result(node->function));
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        if (depends_on_thread(s, node->children[i]))
            return true;
    return false;
}

// Whether a value that is known for each thread is the same in the first two warps, lane by lane.
static bool repeats_in_each_warp(searcher *s, const cw_node *expression)
{
    for (int lane = 0; lane < 32; lane++) {
        int64_t values[2] = {0};
        for (int warp = 0; warp < 2; warp++) {
            s->probe.thread = warp * 32 + lane;
            if (!cw_probe_value(&s->probe, expression, &values[warp]))
                return false;
        }
        if (values[0] != values[1])
            return false;
    }
    return true;
}

// Whether each lane loads an element of its own, or uses its number, as in `lane < n`. An unknown bound on
// the thread, as in `t < n`, may well be whole warps.
static bool goes_by_lane(searcher *s, const cw_node *node)
{
    if (!node || ++s->chased > MAX_CHASED)
        return false;
    answer known = differs_within(s, node, 32);
    if (known != UNKNOWN || node->kind == CW_NODE_CALL)
        return known == YES && repeats_in_each_warp(s, node);
    if (node->kind == CW_NODE_VARIABLE)
        return goes_by_lane(s, cw_probe_definition(&s->probe, node->variable));
    if (node->kind == CW_NODE_INDEX)
        return differs_within(s, node->right, 32) == YES;
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        if (goes_by_lane(s, node->children[i]))
            return true;
    return false;
}

static bool splits_block(searcher *s, const cw_node *condition)
{
    s->chased = 0;
    return depends_on_thread(s, condition);
}

static bool splits_warp(searcher *s, const cw_node *condition)
{
    answer known = differs_within(s, condition, 32);
    s->chased = 0;
    return known == UNKNOWN ? goes_by_lane(s, condition) : known == YES;
}

static void refuse(searcher *s, const cw_node *first, const cw_node *second, const char *who)
{
    cw_problem *error =
        cw_new_error(s->unit, first->at,
                     "threads of one %s would meet at different call sites, which works only on "
                     "CUDA; move the call out of the branch",
                     who);
    cw_add_note(s->unit, error, second->at, "the others are here");
    cw_report(s->unit, error);
}

static void compare_ways(searcher *s, const cw_node *condition, meetings one, meetings other)
{
    if (one.block && other.block && splits_block(s, condition))
        refuse(s, one.block, other.block, "block");
    else if (one.whole_warp && other.whole_warp && splits_warp(s, condition))
        refuse(s, one.whole_warp, other.whole_warp, "warp");
}

static meetings search_function(searcher *s, const cw_function *function)
{
    meetings *found = cw_map_get(&s->functions, function);
    if (!found) {
        found = CW_NEW(&s->unit->arena, meetings);
        cw_map_put(&s->unit->arena, &s->functions, function, found);
        *found = search(s, function->body);
    }
    return *found;
}

static bool takes_mask(const cw_function *function)
{
    return cw_is_builtin_named(function, "__syncwarp") ||
           (cw_is_builtin_named(function, "__") && strstr(function->entity.name->text + 2, "_sync") &&
            !cw_is_builtin_named(function, "__cw_"));
}

static meetings search_call(searcher *s, const cw_node *call)
{
    const cw_function *function = call->function;
    if (cw_is_builtin_named(function, "__syncthreads") || cw_is_builtin_named(function, "barrier"))
        return (meetings){.block = call};
    if (takes_mask(function) && call->list.count > 0) {
        int64_t mask = 0;
        s->probe.thread = -1;
        bool is_whole = cw_probe_value(&s->probe, call->list.items[0], &mask) && mask == UINT32_MAX;
        return (meetings){.whole_warp = is_whole ? call : NULL};
    }
    // The library's own helpers stand in for warp functions with the block's barrier.
    if (!function || cw_is_builtin_named(function, "__cw_"))
        return (meetings){0};
    meetings inside = search_function(s, function);
    return (meetings){inside.block ? call : NULL, inside.whole_warp ? call : NULL};
}

// `rest` is what follows the branch in its block: the other way, for an arm that jumps.
static meetings search_branch(searcher *s, const cw_node *node, meetings rest)
{
    meetings then = search(s, node->then), otherwise = search(s, node->otherwise);
    meetings other_way =
        node->kind == CW_NODE_IF && cw_ends_in_jump(node->then) ? either(otherwise, rest) : otherwise;
    compare_ways(s, node->condition, then, other_way);
    return either(search(s, node->condition), either(then, otherwise));
}

static meetings search_switch(searcher *s, const cw_node *node)
{
    meetings earlier = {0}, current = {0};
    CW_EACH (statement, node->body->list) {
        meetings here = search(s, statement);
        compare_ways(s, node->condition, earlier, here);
        current = either(current, here);
        if (statement->kind == CW_NODE_BREAK ||
            (statement->kind == CW_NODE_BLOCK && cw_ends_in_jump(statement)))
            earlier = current;
    }
    return either(search(s, node->condition), current);
}

static meetings search(searcher *s, const cw_node *node)
{
    meetings found = {0};
    if (!node)
        return found;
    cw_guard_stack(s->unit, node->at);
    if (node->kind == CW_NODE_IF || node->kind == CW_NODE_CONDITIONAL)
        return search_branch(s, node, found);
    if (node->kind == CW_NODE_SWITCH)
        return search_switch(s, node);

    for (int i = node->list.count - 1; i >= 0; i--) {
        const cw_node *item = node->list.items[i];
        found = either(item->kind == CW_NODE_IF ? search_branch(s, item, found) : search(s, item), found);
    }
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        found = either(found, search(s, node->children[i]));
    return node->kind == CW_NODE_CALL ? either(found, search_call(s, node)) : found;
}

void cw_refuse_stray_meetings(cw_unit *unit, const cw_program *program)
{
    searcher s = {.unit = unit,
                  .probe = {.unit = unit, .definitions = cw_find_definitions(unit, program->functions)}};
    CW_EACH (kernel, program->kernels)
        search_function(&s, kernel);
    cw_refuse_spinning(&s.probe, program);
}
