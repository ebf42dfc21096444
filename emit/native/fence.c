// __threadfence. OpenCL 1.2's mem_fence promises an order only within a work-group.
#include "emit/native/native.h"

#define PLAIN "    mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);\n"
#define SCOPED                                                                \
    "    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, " \
    "memory_order_seq_cst, memory_scope_device);\n"
#define PTX "    asm volatile(\"membar.gl;\" ::: \"memory\");\n"

static const char *const bodies[] = {
    [CW_FENCE_PORTABLE] =
        "#if defined(cl_nv_pragma_unroll)\n" PTX "#elif defined(__AMDGCN__)\n"
        "    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"agent\");\n"
        "#elif __OPENCL_C_VERSION__ >= 200 && defined(__opencl_c_atomic_scope_device) && \\\n"
        "    defined(__opencl_c_atomic_order_seq_cst)\n" SCOPED "#else\n"
        "    // Enough on a CPU. For another GPU, build as OpenCL C 2.0 or later.\n" PLAIN "#endif\n",
    [CW_FENCE_PLAIN] = PLAIN,
    [CW_FENCE_SCOPED] = SCOPED,
    [CW_FENCE_PTX] = PTX,
};

static cw_node *call_fence(void *state, cw_node *node)
{
    cw_rewriter *r = state;
    cw_arena *arena = &r->unit->arena;
    if (!cw_calls_intrinsic(node, "__threadfence"))
        return node;
    if (!cw_map_get(&r->marks, bodies)) {
        cw_map_put(arena, &r->marks, bodies, node);
        CW_PUSH(arena, r->module->reserved, "cw_threadfence");
        CW_PUSH(arena, r->module->prologue,
                cw_format(arena,
                          "// Orders this thread's accesses to memory for the whole device.\n"
                          "static inline void cw_threadfence(void)\n{\n%s}\n",
                          bodies[r->unit->profile.fence]));
    }
    node->function = cw_c_new_native(r->unit, "cw_threadfence", node->type);
    return node;
}

void cw_define_device_fence(cw_c_module *module)
{
    cw_rewrite_functions(module, call_fence);
}
