// A kernel whose warp functions became sub-group functions is right only with sub-groups as wide as its
// warps.
#include "emit/converge/converge.h"

#include <string.h>

typedef struct search {
    cw_map users; // the functions that reach a sub-group function
    bool is_found;
} search;

bool cw_is_sub_group_function(const cw_function *function)
{
    static const char prefix[] = "sub_group_";
    return function->entity.native && strncmp(function->entity.native, prefix, sizeof prefix - 1) == 0;
}

static bool find_use(void *state, cw_node *node)
{
    search *s = state;
    if (node->kind == CW_NODE_CALL)
        s->is_found |= cw_is_sub_group_function(node->function) || cw_map_get(&s->users, node->function);
    return !s->is_found;
}

bool cw_require_sub_groups(cw_c_module *module)
{
    cw_unit *unit = module->unit;
    if (!(unit->profile.capabilities & CW_HAS_SUB_GROUPS))
        return false;

    search s = {0};
    CW_EACH (function, module->functions) {
        s.is_found = false;
        cw_walk(unit, function->body, find_use, &s);
        if (s.is_found)
            cw_map_put(&unit->arena, &s.users, function, function);
    }

    CW_EACH (kernel, module->kernels) {
        if (!cw_map_get(&s.users, kernel->function))
            continue;
        cw_add_build_option(module->output, "-cl-std=CL3.0");
        kernel->needs |= CW_HAS_SUB_GROUPS;
        cw_map_put(&unit->arena, &module->attributes, kernel->function,
                   (void *)cw_format(&unit->arena, "__attribute__((intel_reqd_sub_group_size(%d)))",
                                     unit->warp_size));
    }
    return false;
}
