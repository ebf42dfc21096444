// __threadfence. OpenCL 1.2's mem_fence promises an order only within a work-group.
#include "emit/native/native.h"

static const char definition[] =
    "// Orders this thread's accesses to memory for the whole device.\n"
    "static inline void cw_threadfence(void)\n"
    "{\n"
    "#if defined(cl_nv_pragma_unroll)\n"
    "    __asm__ volatile(\"membar.gl;\" ::: \"memory\");\n"
    "#elif defined(__AMDGCN__)\n"
    "    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"agent\");\n"
    "#elif __OPENCL_C_VERSION__ == 200 || \\\n"
    "    (defined(__opencl_c_atomic_scope_device) && defined(__opencl_c_atomic_order_seq_cst) && \\\n"
    "     __OPENCL_C_VERSION__ > 200)\n"
    "    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_seq_cst,\n"
    "                           memory_scope_device);\n"
    "#else\n"
    "    // Enough on a CPU. For another GPU, build as OpenCL C 2.0 or later.\n"
    "    mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);\n"
    "#endif\n"
    "}\n";

static cw_node *call_fence(void *state, cw_node *node)
{
    cw_rewriter *r = state;
    cw_arena *arena = &r->unit->arena;
    if (!cw_calls_intrinsic(node, "__threadfence"))
        return node;
    if (!r->module->fences_device) {
        r->module->fences_device = true;
        CW_PUSH(arena, r->module->reserved, "cw_threadfence");
        CW_PUSH(arena, r->module->prologue, definition);
    }
    node->function = cw_c_new_native(r->unit, "cw_threadfence", node->type);
    return node;
}

bool cw_define_device_fence(cw_c_module *module)
{
    cw_rewrite_functions(module, call_fence);
    return true;
}
