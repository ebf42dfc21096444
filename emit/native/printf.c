// printf. OpenCL's takes only a literal format, and knows fewer conversions than CUDA's:
//
//     printf("%lld %zu %*d", a, b, 4, c)   ->   printf("%ld %lu %4d", a, b, c)
#include "emit/native/native.h"

#include <inttypes.h>
#include <string.h>

typedef struct formatter {
    cw_unit *unit;
    const cw_node *call;
    const char *next;
    cw_text format;
    cw_node_list arguments;
    int taken;
} formatter;

static cw_node *take_argument(formatter *f)
{
    if (f->taken >= f->call->list.count)
        cw_fail(f->unit, f->call->at, "the format of this printf needs more arguments than it has");
    return f->call->list.items[f->taken++];
}

static void copy_span(formatter *f, const char *letters)
{
    size_t length = strspn(f->next, letters);
    cw_append_bytes(&f->unit->arena, &f->format, f->next, length);
    f->next += length;
}

// A width or a precision.
static void copy_number(formatter *f)
{
    if (*f->next != '*') {
        copy_span(f, "0123456789");
        return;
    }
    f->next++;
    const cw_node *number = take_argument(f);
    while (number->kind == CW_NODE_CAST)
        number = number->operand;
    if (number->kind != CW_NODE_INTEGER || number->integer < 0)
        cw_fail(f->unit, number->at, "OpenCL's printf takes no '*' whose value is not a constant");
    cw_appendf(&f->unit->arena, &f->format, "%" PRId64, number->integer);
}

static void copy_conversion(formatter *f)
{
    cw_unit *unit = f->unit;
    copy_span(f, "-+ #0");
    copy_number(f);
    copy_span(f, ".");
    copy_number(f);
    const char *size = f->next;
    f->next += strspn(size, "hlLzjtq");
    char conversion = *f->next;
    if (!conversion || !strchr("diouxXcspaAeEfFgG", conversion))
        cw_fail(unit, f->call->at, "the format of this printf has an unknown conversion");
    f->next++;

    cw_node *value = take_argument(f);
    if (strchr("diouxX", conversion) && cw_is_integer(value->type)) {
        // The argument is cut or widened here, since drivers differ on the short sizes.
        bool is_signed = strchr("di", conversion), is_wide = size + 1 < f->next && *size != 'h';
        cw_type_kind kind = is_wide          ? CW_TYPE_LONG
                            : *size != 'h'   ? CW_TYPE_INT
                            : size[1] == 'h' ? CW_TYPE_SCHAR
                                             : CW_TYPE_SHORT;
        if (cw_size_of(value->type) != cw_size_of(cw_basic_type(kind)))
            value = cw_new_cast(unit, cw_basic_type(kind + !is_signed), value);
        cw_append(&unit->arena, &f->format, is_wide ? "l" : "");
    } else if (value->kind == CW_NODE_CAST && value->is_implicit &&
               value->operand->type->kind == CW_TYPE_FLOAT) {
        value = value->operand; // the device may have no double
    }
    cw_append_bytes(&unit->arena, &f->format, &conversion, 1);
    CW_PUSH(&unit->arena, f->arguments, value);
}

static void adapt_format(cw_unit *unit, cw_node *call)
{
    const cw_node *literal = cw_string_in(call->list.items[0]);
    if (!literal)
        cw_fail(unit, call->at, "OpenCL's printf takes no format that is not a string literal");
    formatter f = {.unit = unit, .call = call, .next = literal->string, .taken = 1};
    CW_PUSH(&unit->arena, f.arguments, NULL);
    cw_append(&unit->arena, &f.format, "");
    while (*f.next) {
        bool is_conversion = f.next[0] == '%' && f.next[1] != '%';
        size_t length = f.next[0] == '%' ? 2U - is_conversion : strcspn(f.next, "%");
        cw_append_bytes(&unit->arena, &f.format, f.next, length);
        f.next += length;
        if (is_conversion)
            copy_conversion(&f);
    }
    while (f.taken < call->list.count)
        CW_PUSH(&unit->arena, f.arguments, take_argument(&f));

    cw_node *format = cw_new_node(unit, CW_NODE_STRING, literal->at,
                                  cw_array_of(unit, literal->type->base, (int64_t)f.format.length + 1));
    format->string = f.format.bytes;
    format->category = CW_LVALUE;
    f.arguments.items[0] =
        cw_new_unary(unit, CW_NODE_DECAY, cw_pointer_to(unit, literal->type->base), format);
    call->list = f.arguments;
}

static cw_node *adapt_call(void *state, cw_node *node)
{
    cw_rewriter *r = state;
    cw_unit *unit = r->unit;
    if (node->kind == CW_NODE_EXPRESSION && cw_map_get(&r->marks, node->operand))
        node->operand = node->operand->left;
    if (!cw_calls_intrinsic(node, "printf"))
        return node;
    // CUDA's returns the number of arguments after the format.
    cw_node *count = cw_new_integer(unit, node->at, node->type, node->list.count - 1);
    if (unit->profile.target->dialect == CW_DIALECT_OPENCL)
        adapt_format(unit, node);
    cw_c_include(r->module, "<stdio.h>");
    node->type = cw_basic_type(CW_TYPE_VOID);
    node->function = cw_c_new_native(unit, "printf", node->type);
    cw_node *both = cw_new_unary(unit, CW_NODE_COMMA, count->type, node);
    both->right = count;
    cw_map_put(&unit->arena, &r->marks, both, both);
    return both;
}

bool cw_adapt_printf(cw_c_module *module)
{
    cw_rewrite_functions(module, adapt_call);
    return true;
}
