#include "emit/cpu/prologue.h"
#include "emit/cpu/cpu.h"
#include "emit/cpu/watcher.h"

#include <string.h>

#define SPELLED(...) #__VA_ARGS__
#define EXPANDED(...) SPELLED(__VA_ARGS__)

static const char dim3_text[] = "typedef struct cw_dim3 {\n"
                                "    unsigned x, y, z;\n"
                                "} cw_dim3;\n";

static const char thread_loops_text[] =
    "// A block's threads take turns; where one loop over them ends, they have all reached a barrier.\n"
    "#define FOR_EACH_THREAD \\\n"
    "    for (cw_dim3 threadIdx = {0, 0, 0}; threadIdx.z < blockDim.z; threadIdx.z++) \\\n"
    "        for (threadIdx.y = 0; threadIdx.y < blockDim.y; threadIdx.y++) \\\n"
    "            for (threadIdx.x = 0; %sthreadIdx.x < blockDim.x; threadIdx.x++)\n"
    "#define THREAD (((size_t)threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)\n";

static const char block_loops_text[] = "#define FOR_EACH_BLOCK \\\n"
                                       "%s"
                                       "    for (unsigned cw_z = 0; cw_z < gridDim.z; cw_z++) \\\n"
                                       "        for (unsigned cw_y = 0; cw_y < gridDim.y; cw_y++) \\\n"
                                       "            for (unsigned cw_x = 0; %scw_x < gridDim.x; cw_x++)\n"
                                       "#define THIS_BLOCK ((cw_dim3){cw_x, cw_y, cw_z})\n";

static const char parallel_text[] = "    _Pragma(\"omp parallel for collapse(3) schedule(guided)\") \\\n";

static const char watcher_text[] =
    "// The runtime checks each access, and must set this pointer before a launch.\n"
    "_Thread_local struct cw_watcher {\n"
    "    " EXPANDED(CW_WATCHER_FIELDS) "\n"
                                       "} *" CW_WATCHER_SYMBOL ";\n"
                                       "\n"
                                       "#define cw_enter(part, index) (void)memcpy(" CW_WATCHER_SYMBOL
                                       "->part, &index, sizeof(cw_dim3))\n"
                                       "#define cw_watch(name, address, size) \\\n"
                                       "    " CW_WATCHER_SYMBOL "->watch(" CW_WATCHER_SYMBOL
                                       ", name, (size_t)(address), size)\n"
                                       "\n"
                                       "__attribute__((always_inline, artificial)) static inline void *\n"
                                       "cw_checked(const volatile void *base, size_t extent, const volatile "
                                       "void *address, size_t size, int site)\n"
                                       "{\n"
                                       "    " CW_WATCHER_SYMBOL "->check(" CW_WATCHER_SYMBOL
                                       ", (size_t)base, extent, (size_t)address, size, site);\n"
                                       "    return (void *)address;\n"
                                       "}\n";

static void add_once(cw_c_module *module, const char *paragraph)
{
    CW_EACH (known, module->prologue)
        if (strcmp(known, paragraph) == 0)
            return;
    CW_PUSH(&module->unit->arena, module->prologue, paragraph);
}

static void reserve(cw_c_module *module, const char *const *names)
{
    for (; *names; names++)
        CW_PUSH(&module->unit->arena, module->reserved, *names);
}

cw_variable *cw_new_fixed_variable(cw_c_module *module, const char *name, const cw_type *type)
{
    cw_variable *variable = cw_new_variable(module->unit, NULL, name, type);
    variable->entity.native = name;
    CW_PUSH(&module->unit->arena, module->reserved, name);
    return variable;
}

const cw_type *cw_define_thread_loops(cw_c_module *module)
{
    cw_unit *unit = module->unit;
    bool is_watched = unit->request->checks_bounds;
    cw_c_include(module, "<stddef.h>");
    add_once(module, dim3_text);
    add_once(module,
             cw_format(&unit->arena, thread_loops_text, is_watched ? "cw_enter(thread, threadIdx), " : ""));
    reserve(module, (const char *[]){"cw_dim3", "FOR_EACH_THREAD", NULL});

    cw_record *dim3 = cw_c_new_record(unit, NULL, "cw_dim3");
    dim3->entity.native = "cw_dim3";
    for (const char *axis = "xyz"; *axis; axis++)
        cw_c_add_field(unit, dim3, (char[]){*axis, 0}, cw_basic_type(CW_TYPE_UINT));
    return dim3->entity.type;
}

void cw_define_block_loops(cw_c_module *module)
{
    cw_unit *unit = module->unit;
    bool is_watched = unit->request->checks_bounds;
    add_once(module, cw_format(&unit->arena, block_loops_text, cw_uses_openmp(unit) ? parallel_text : "",
                               is_watched ? "cw_enter(block, THIS_BLOCK), " : ""));
    reserve(module, (const char *[]){"FOR_EACH_BLOCK", "cw_x", "cw_y", "cw_z", NULL});
}

void cw_define_dynamic_shared(cw_c_module *module, cw_variable *pointer)
{
    pointer->entity.native = "cw_dynamic_shared";
    pointer->is_parameter = false;
    add_once(module, cw_format(&module->unit->arena,
                               "static _Thread_local _Alignas(128) unsigned char cw_dynamic_shared[%d];\n",
                               CW_CPU_SHARED_BYTES));
    reserve(module, (const char *[]){pointer->entity.native, NULL});
}

void cw_define_watcher(cw_c_module *module)
{
    cw_c_include(module, "<string.h>");
    add_once(module, watcher_text);
    reserve(module,
            (const char *[]){CW_WATCHER_SYMBOL, "cw_watcher", "cw_enter", "cw_watch", "cw_checked", NULL});
}
