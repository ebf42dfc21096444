// What the output asks of its compiler: build options, OpenCL's extensions and C's headers.
#include "emit/native/native.h"

#include <string.h>

static bool begins_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static const char *header_of(const char *name)
{
    static const char *const headers[][2] = {
        {"mem", "<string.h>"},  {"printf", "<stdio.h>"}, {"clock", "<time.h>"}, {"abs", "<stdlib.h>"},
        {"labs", "<stdlib.h>"}, {"llabs", "<stdlib.h>"}, {"__", NULL},          {"cw_", NULL}};
    for (int i = 0; i < CW_COUNT(headers); i++)
        if (begins_with(name, headers[i][0]))
            return headers[i][1];
    return "<math.h>";
}

static void note_opencl_call(cw_c_module *module, const char *name)
{
    if (!begins_with(name, "atom_"))
        return;
    bool is_base = !strcmp(name, "atom_add") || !strcmp(name, "atom_sub") || strstr(name, "xchg");
    cw_add_extension(module->output, is_base ? "cl_khr_int64_base_atomics" : "cl_khr_int64_extended_atomics");
}

static void warn_of_inexact_division(cw_rewriter *r, const cw_node *node, const char *native)
{
    cw_unit *unit = r->unit;
    bool divides =
        (node->kind == CW_NODE_BINARY || node->kind == CW_NODE_COMPOUND) && node->op == CW_TOKEN_SLASH;
    if ((!divides && (!native || strcmp(native, "sqrt") != 0)) || node->type->kind != CW_TYPE_FLOAT ||
        (unit->profile.capabilities & CW_HAS_EXACT_DIVIDE) || unit->request->float_mode == CW_FLOAT_FAST ||
        r->marks.count)
        return;
    cw_map_put(&unit->arena, &r->marks, node, r);
    cw_warn(unit, node->at,
            "this device does not round 'float' division and square roots correctly, so the last bits may "
            "differ from CUDA's");
}

static cw_node *note_node(void *state, cw_node *node)
{
    cw_rewriter *r = state;
    const char *native = node->kind == CW_NODE_CALL ? node->function->entity.native : NULL;
    if (r->unit->profile.target->dialect == CW_DIALECT_OPENCL) {
        if (native)
            note_opencl_call(r->module, native);
        warn_of_inexact_division(r, node, native);
    } else if (native && header_of(native)) {
        cw_c_include(r->module, header_of(native));
    }
    return node;
}

static void add_opencl_options(cw_c_module *module)
{
    cw_unit *unit = module->unit;
    cw_float_mode mode = unit->request->float_mode;
    // -cl-fast-relaxed-math would also assume that nothing is NaN or infinite, which nvcc's fast math does
    // not.
    if (mode == CW_FLOAT_FAST) {
        cw_add_build_option(module->output, "-cl-mad-enable");
        cw_add_build_option(module->output, "-cl-denorms-are-zero");
    } else if (unit->profile.capabilities & CW_HAS_EXACT_DIVIDE) {
        cw_add_build_option(module->output, "-cl-fp32-correctly-rounded-divide-sqrt");
    }
    if (mode == CW_FLOAT_STRICT)
        CW_PUSH(&unit->arena, module->prologue, "#pragma OPENCL FP_CONTRACT OFF\n");
}

bool cw_state_requirements(cw_c_module *module)
{
    cw_rewrite_functions(module, note_node);
    if (module->unit->profile.target->dialect == CW_DIALECT_OPENCL)
        add_opencl_options(module);
    return false;
}
