// Chooses the instance of a template for a launch. The arguments are given C++ types, and the checker
// resolves the call: "sum(float *, int)". Where nothing can be deduced from an argument, it is written "{}".
#include "runtime/array/array.h"
#include "runtime/module/module.h"

#include <stdlib.h>
#include <string.h>

enum { LETTERS_PER_ARGUMENT = 3, USUAL_ARGUMENTS = 64 };

typedef struct call {
    const cw_kernel *family;
    int count;
    const cw_arg *args;
    cw_text text;
} call;

// Letters that decide the text of the call, and are much quicker to make.
static bool write_key(char *key, int count, const cw_arg *args, cw_error **error)
{
    for (const cw_arg *arg = args; arg < args + count; arg++) {
        const cw_array *array = arg->kind == CW_ARG_ARRAY ? arg->as.array : NULL;
        if (arg->kind == CW_ARG_ARRAY && !array)
            return cw_set_error(error, CW_ERROR_ARGUMENT, "the array of argument %d is NULL",
                                (int)(arg - args) + 1);
        *key++ = array ? 'a' : cw_is_number(arg) ? 'n' : 'o';
        *key++ = (char)('A' + (array ? array->info.dtype : cw_is_number(arg) ? cw_number_dtype(arg) : 0));
        *key++ = (char)('A' + (array ? array->info.ndim : 0));
    }
    *key = 0;
    return true;
}

static const char *argument_type(cw_arena *arena, const cw_arg *arg, const cw_type_info *declared)
{
    if (cw_is_number(arg))
        return cw_dtype_spelling(cw_number_dtype(arg));
    if (arg->kind != CW_ARG_ARRAY)
        return "{}";
    const cw_array_info *array = &arg->as.array->info;
    const char *element = cw_dtype_spelling(array->dtype),
               *strided = declared ? strstr(declared->name, "array<") : NULL;
    if (!strided || strchr(strided, '*'))
        return cw_format(arena, "%s *", element);
    return cw_format(arena, "cw::array<%s%s, %d>", strstr(strided, "const") ? "const " : "", element,
                     array->ndim);
}

// Such an argument is checked as in any launch, whose rules differ from C++'s: floats serve as float3s.
static bool decides_nothing(const cw_kernel *family, int index)
{
    const cw_kernel_interface *only = family->interface;
    return only && index < only->parameters.count && !only->parameters.items[index].is_dependent;
}

static void write_call(cw_arena *arena, void *argument)
{
    call *c = argument;
    const cw_kernel_info *info = c->family->info;
    cw_appendf(arena, &c->text, "%s(", info->name);
    for (int i = 0; i < c->count; i++) {
        const cw_type_info *declared = i < info->parameter_count ? info->parameters[i]->type : NULL;
        cw_appendf(arena, &c->text, "%s%s", i ? ", " : "",
                   decides_nothing(c->family, i) ? "{}" : argument_type(arena, &c->args[i], declared));
    }
    cw_append(arena, &c->text, ")");
}

static cw_kernel *resolve_call(cw_kernel *family, const char *key, int count, const cw_arg *args,
                               cw_error **error)
{
    cw_module *module = family->module;
    cw_arena arena = {0};
    call c = {family, count, args, {0}};
    cw_kernel *instance = cw_in_arena(&arena, write_call, &c, error)
                              ? cw_request_kernel(module, c.text.bytes, NULL, error)
                              : NULL;
    cw_arena_free(&arena);
    if (!instance)
        return NULL;
    pthread_mutex_lock(&module->building);
    bool is_added =
        cw_add_alias(module, &family->instances, (cw_alias){.name = key, .kernel = instance}, error);
    pthread_mutex_unlock(&module->building);
    return is_added ? instance : NULL;
}

cw_kernel *cw_kernel_instance(cw_kernel *kernel, int count, const cw_arg *args, cw_error **error)
{
    CW_ENTER(error, NULL);
    if (!CW_GIVEN(kernel, error) || (count > 0 && !CW_GIVEN(args, error)))
        return NULL;
    if (!kernel->info->is_template)
        return kernel;
    if (count < 0) {
        cw_set_error(error, CW_ERROR_ARGUMENT, "a launch cannot have %d arguments", count);
        return NULL;
    }
    char usual[LETTERS_PER_ARGUMENT * USUAL_ARGUMENTS + 1];
    char *key =
        count <= USUAL_ARGUMENTS ? usual : cw_allocate(LETTERS_PER_ARGUMENT * (size_t)count + 1, error);
    cw_kernel *instance = NULL;
    if (key && write_key(key, count, args, error) &&
        !(instance = cw_find_alias(&kernel->instances, key, NULL)))
        instance = resolve_call(kernel, key, count, args, error);
    if (key != usual)
        free(key);
    return instance;
}
