// Writes the kernels of an array function, in the kernel language.
//
// Each thread takes one position along the loop axes, which come first in every array operand. What follows
// them are the operand's core axes, which the thread sees whole.
#include "emit/arrays/function.h"

#include <inttypes.h>
#include <string.h>

typedef struct operand {
    const char *name;
    const cw_element *element; // that the function has for it
    const char *spelling;      // of that
    int core;                  // how many core axes
    bool is_mutable;
    bool may_convert, may_be_number;
    bool is_whole; // it has no loop axes
    bool is_pointer;
    cw_form form;
} operand;

typedef struct writer {
    cw_unit *unit;
    cw_arena *arena;
    const cw_marked_function *marked;
    const cw_array_signature *signature;
    const cw_array_name *name;
    const char *symbol;
    CW_LIST(operand *) operands;
    const operand *guide; // whose shape gives the extents of the loop axes
    int loop_ndim;
    cw_text text;
} writer;

// The generated code's own names, which a parameter of the function must not hide.
static const char *const own_names[] = {
    "out",    "count", "i",     "j",       "k",           "rest",  "n",         "cw",       "total",
    "lanes",  "lane",  "x",     "initial", "has_initial", "carry", "has_carry", "first",    "last",
    "target", "row",   "order", "values",  "border",      "cell",  "mode",      "out_cval", "thrust"};

#define SAY(w, ...) cw_appendf((w)->arena, &(w)->text, __VA_ARGS__)
#define TEXT(w, ...) cw_format((w)->arena, __VA_ARGS__)

static bool is_operand_name(const writer *w, const char *name, size_t length)
{
    CW_EACH (o, w->operands)
        if (strlen(o->name) == length && strncmp(o->name, name, length) == 0)
            return true;
    return false;
}

static bool is_among(const char *const *words, int count, const char *name, size_t length)
{
    for (int i = 0; i < count; i++)
        if (strlen(words[i]) == length && strncmp(words[i], name, length) == 0)
            return true;
    return length > 1 && name[0] == 'i' && strspn(name + 1, "0123456789") == length - 1;
}

static const char *callee(const writer *w)
{
    const char *name = w->marked->callee;
    size_t length = strcspn(name, "<:");
    bool is_hidden =
        is_operand_name(w, name, length) || is_among(own_names, CW_COUNT(own_names), name, length);
    return is_hidden ? TEXT(w, "::%s", name) : name;
}

// "u_window": a name for something that belongs to an operand.
static const char *local_name(const writer *w, const operand *o, const char *suffix)
{
    const char *name = TEXT(w, "%s_%s", o->name, suffix);
    while (is_operand_name(w, name, strlen(name)) || strcmp(name, w->marked->callee) == 0)
        name = TEXT(w, "%s_", name);
    return name;
}

static operand *add_operand(writer *w, const char *name, const char *element, const char *spelling, int core)
{
    operand *added = CW_NEW(w->arena, operand);
    *added =
        (operand){.name = name, .element = cw_element_named(element), .spelling = spelling, .core = core};
    CW_PUSH(w->arena, w->operands, added);
    return added;
}

static operand *add_parameter(writer *w, int index)
{
    static const char *const taken[] = {"i",     "j",      "k",    "rest", "count",
                                        "first", "border", "cell", "mode", "out_cval"};
    const cw_array_parameter *parameter = &w->signature->parameters.items[index];
    const char *name = parameter->name;
    while (is_operand_name(w, name, strlen(name)) || is_among(taken, CW_COUNT(taken), name, strlen(name)) ||
           (w->signature->result && strcmp(name, "out") == 0))
        name = TEXT(w, "%s_", name);
    operand *added = add_operand(w, name, parameter->element, w->marked->spellings[index],
                                 parameter->is_window ? 0 : parameter->ndim);
    added->is_mutable = parameter->is_mutable;
    added->may_convert = added->may_be_number = !parameter->ndim && !added->is_mutable;
    return added;
}

static operand *add_output(writer *w, int core)
{
    operand *out = add_operand(w, "out", w->signature->result, w->marked->result_spelling, core);
    out->is_mutable = true;
    w->guide = out;
    return out;
}

static operand *add_indices(writer *w, const char *name)
{
    return add_operand(w, name, "int64", "long", 0);
}

static _Noreturn void fail_form(const writer *w, const operand *o, const char *wanted)
{
    cw_fail(w->unit, NULL, "in the kernel name '%s', the operand '%s' must %s", w->name->text, o->name,
            wanted);
}

static void check_form(const writer *w, const operand *o)
{
    int ndim = o->core + (o->is_whole ? 0 : w->loop_ndim);
    if (o->form.element != o->element && !o->may_convert)
        fail_form(w, o, TEXT(w, "be of %s", o->element->name));
    if (o->form.ndim != ndim && (o->form.ndim || !o->may_be_number))
        fail_form(w, o, TEXT(w, "have %d dimensions", ndim));
}

// Takes the operands' forms from the name. Without any, they get `loop_ndim` loop axes, and their last axis
// gets `stride`.
static void settle_forms(writer *w, int loop_ndim, cw_stride stride)
{
    const cw_array_name *name = w->name;
    if (name->has_operands && name->operands.count != w->operands.count)
        cw_fail(w->unit, NULL, "the kernel name '%s' has %d operands, but the operation takes %d", name->text,
                name->operands.count, w->operands.count);
    CW_EACH (o, w->operands) {
        o->form = (cw_form){.element = o->element, .ndim = o->core + (o->is_whole ? 0 : loop_ndim)};
        if (name->has_operands)
            o->form = name->operands.items[o_index];
        else if (o->form.ndim)
            o->form.strides[o->form.ndim - 1] = stride;
    }
    w->loop_ndim = w->signature->kind == CW_ARRAY_STENCIL ? loop_ndim : w->guide->form.ndim - w->guide->core;
    if (w->loop_ndim < 1)
        fail_form(w, w->guide, TEXT(w, "have at least %d dimensions", w->guide->core + 1));
    CW_EACH (o, w->operands)
        check_form(w, o);
}

static const char *stored_type(const operand *o)
{
    return o->form.element == o->element ? o->spelling : o->form.element->spelling;
}

static const char *declaration(const writer *w, const operand *o)
{
    const char *qualifier = o->is_mutable ? "" : "const ";
    if (!o->form.ndim)
        return TEXT(w, "%s %s", stored_type(o), o->name);
    if (o->is_pointer)
        return TEXT(w, "%s%s *%s", qualifier, stored_type(o), o->name);
    return TEXT(w, "cw::array<%s%s, %d> %s", qualifier, stored_type(o), o->form.ndim, o->name);
}

// `more` holds the parameters that follow the operands, each after ", ".
static void write_head(writer *w, const char *purpose, const char *more)
{
    enum { LINE_WIDTH = 110 };
    SAY(w, "\n// %s: %s.\n", w->marked->callee, purpose);
    size_t line = w->text.length;
    SAY(w, "extern \"C\" __global__ void %s(", w->symbol);
    int indentation = (int)(w->text.length - line);
    for (int i = 0; i < w->operands.count + (*more != 0); i++) {
        const char *next = i < w->operands.count ? declaration(w, w->operands.items[i]) : more + strlen(", ");
        bool wraps = i && w->text.length - line + strlen(next) + strlen(", )") > LINE_WIDTH;
        SAY(w, "%s", !i ? "" : wraps ? ",\n" : ", ");
        line = wraps ? w->text.length : line;
        SAY(w, "%*s%s", wraps ? indentation : 0, "", next);
    }
    SAY(w, ")\n{\n");
    const char *comment = "    // Strides that the compiler should know\n";
    CW_EACH (o, w->operands)
        for (int axis = 0; axis < o->form.ndim && !o->is_pointer; axis++) {
            if (o->form.strides[axis] == CW_ANY_STRIDE)
                continue;
            SAY(w, "%s    %s.strides[%d] = %s;\n", comment, o->name, axis,
                o->form.strides[axis] == CW_ZERO_STRIDE ? "0" : TEXT(w, "sizeof(%s)", stored_type(o)));
            comment = "";
        }
    SAY(w, "%s", *comment ? "" : "\n");
}

static const char *index_name(const writer *w, int axis)
{
    return w->loop_ndim <= 3 ? TEXT(w, "%c", 'i' + axis) : TEXT(w, "i%d", axis);
}

// "i, j", or "i][j" for another `separator`.
static const char *indices(const writer *w, const char *separator)
{
    const char *list = index_name(w, 0);
    for (int axis = 1; axis < w->loop_ndim; axis++)
        list = TEXT(w, "%s%s%s", list, separator, index_name(w, axis));
    return list;
}

static const char *offset_text(const writer *w, const char *sign, int64_t offset)
{
    return offset ? TEXT(w, " %s %" PRId64, sign, offset) : "";
}

// x and y are the last two loop axes, and z counts through all the others.
static void write_position(writer *w)
{
    const char *guide = w->guide->name, *guard = "";
    int ndim = w->loop_ndim, first = ndim > 3 ? ndim - 2 : 0;
    if (first) {
        SAY(w, "    long rest = cw::position_z();\n");
        for (int axis = first - 1; axis > 0; axis--)
            SAY(w, "    long i%d = rest %% %s.shape[%d];\n    rest /= %s.shape[%d];\n", axis, guide, axis,
                guide, axis);
        SAY(w, "    long i0 = rest;\n");
        guard = TEXT(w, "i0 >= %s.shape[0]", guide);
    }
    for (int axis = first; axis < ndim; axis++) {
        bool has_reach = w->signature->kind == CW_ARRAY_STENCIL;
        const char *end = w->guide->is_pointer ? "count" : TEXT(w, "%s.shape[%d]", guide, axis);
        SAY(w, "    long %s = cw::position_%c()%s;\n", index_name(w, axis), "xyz"[ndim - 1 - axis],
            offset_text(w, "+", has_reach ? w->signature->before[axis] : 0));
        guard = TEXT(w, "%s%s%s >= %s%s", guard, *guard ? " || " : "", index_name(w, axis), end,
                     offset_text(w, "-", has_reach ? w->signature->after[axis] : 0));
    }
    SAY(w, "    if (%s)\n        return;\n", guard);
}

// The thread's element of an operand. `along` is its index on a core axis, or NULL.
static const char *place(const writer *w, const operand *o, const char *along)
{
    if (!o->form.ndim)
        return o->name;
    if (o->is_pointer)
        return TEXT(w, "%s[i]", o->name);
    return TEXT(w, "%s(%s%s%s)", o->name, indices(w, ", "), along ? ", " : "", along ? along : "");
}

static const char *value(const writer *w, const operand *o, const char *along)
{
    return cw_converted(w->arena, place(w, o, along), o->form.element, o->element, o->spelling);
}

static const char *joined(const writer *w, const char *list, const char *item)
{
    return list ? TEXT(w, "%s, %s", list, item) : item;
}

static void write_map(writer *w)
{
    for (int i = 0; i < w->signature->input_count; i++)
        add_parameter(w, i);
    operand *out = add_output(w, 0);
    out->may_convert = true;
    settle_forms(w, 1, CW_UNIT_STRIDE);
    const char *arguments = NULL;
    CW_EACH (o, w->operands) {
        o->is_pointer = o->form.ndim == 1 && o->form.strides[0] == CW_UNIT_STRIDE;
        arguments = o == out ? arguments : joined(w, arguments, value(w, o, NULL));
    }
    write_head(w, "one thread for each element", out->is_pointer ? ", long count" : "");
    write_position(w);
    const char *result = w->marked->function ? TEXT(w, "%s(%s)", callee(w), arguments) : arguments;
    SAY(w, "    %s = %s;\n", place(w, out, NULL),
        cw_converted(w->arena, result, out->element, out->form.element, stored_type(out)));
}

static void write_general_map(writer *w)
{
    for (int i = 0; i < w->signature->parameters.count; i++) {
        const operand *o = add_parameter(w, i);
        w->guide = w->guide && o->may_be_number ? w->guide : o;
    }
    settle_forms(w, 1, CW_ANY_STRIDE);
    write_head(w, "one thread for each position along the loop axes", "");
    write_position(w);
    const char *arguments = NULL, *stores = "";
    CW_EACH (o, w->operands) {
        const cw_type *type = w->marked->function->parameters.items[o_index]->entity.type;
        const char *argument = o->core ? TEXT(w, "%s[%s]", o->name, indices(w, "][")) : value(w, o, NULL);
        // What a reference is bound to gets a name. A number then stays in a register.
        if (type->kind == CW_TYPE_REFERENCE && !(type->base->qualifiers & CW_CONST)) {
            const char *local = local_name(w, o, "here");
            SAY(w, "    %s %s = %s;\n", cw_type_text(w->unit, type->base), local, argument);
            if (!o->core && w->signature->parameters.items[o_index].is_written)
                stores = TEXT(w, "%s    %s = %s;\n", stores, argument, local);
            argument = local;
        }
        arguments = joined(w, arguments, argument);
    }
    SAY(w, "    %s(%s);\n%s", callee(w), arguments, stores);
}

// ---- The methods of binary functions

static operand *add_sequence(writer *w)
{
    operand *x = add_operand(w, "x", w->signature->result, w->marked->result_spelling, 1);
    x->may_convert = true;
    return x;
}

static void write_fold(writer *w, const operand *x, const char *start, const char *end)
{
    SAY(w, "    for (%s; n < %s; n++)\n        total = %s(total, %s);\n", start, end, callee(w),
        value(w, x, "n"));
}

static const operand *begin_reduce(writer *w, const char *purpose)
{
    const operand *x = add_sequence(w);
    add_output(w, 0);
    settle_forms(w, 1, CW_ANY_STRIDE);
    write_head(w, purpose, TEXT(w, ", bool has_initial, %s initial", x->spelling));
    write_position(w);
    return x;
}

static void write_reduce(writer *w)
{
    const operand *x = begin_reduce(w, "each thread reduces the last axis of x, from left to right");
    SAY(w, "    %s total = has_initial ? initial : %s;\n", x->spelling, value(w, x, "0"));
    write_fold(w, x, "long n = has_initial ? 0 : 1", TEXT(w, "x.shape[%d]", w->loop_ndim));
    SAY(w, "    %s = total;\n", place(w, w->guide, NULL));
}

static void write_wide_reduce(writer *w)
{
    const operand *x = begin_reduce(
        w, TEXT(w, "each thread reduces the last axis of x, of %d or more, in lanes", CW_WIDE_LANES));
    const char *length = TEXT(w, "x.shape[%d]", w->loop_ndim), *f = callee(w);
    SAY(w, "    %s lanes[%d];\n", x->spelling, CW_WIDE_LANES);
    SAY(w, "    for (int lane = 0; lane < %d; lane++)\n        lanes[lane] = %s;\n", CW_WIDE_LANES,
        value(w, x, "lane"));
    SAY(w, "    long n = %d;\n    for (; n + %d <= %s; n += %d)\n", CW_WIDE_LANES, CW_WIDE_LANES, length,
        CW_WIDE_LANES);
    SAY(w, "        for (int lane = 0; lane < %d; lane++)\n            lanes[lane] = %s(lanes[lane], %s);\n",
        CW_WIDE_LANES, f, value(w, x, "n + lane"));
    SAY(w, "    %s total = has_initial ? %s(initial, lanes[0]) : lanes[0];\n", x->spelling, f);
    SAY(w, "    for (int lane = 1; lane < %d; lane++)\n        total = %s(total, lanes[lane]);\n",
        CW_WIDE_LANES, f);
    write_fold(w, x, "", length);
    SAY(w, "    %s = total;\n", place(w, w->guide, NULL));
}

static void write_accumulate(writer *w)
{
    const operand *x = add_sequence(w), *carry = add_operand(w, "carry", x->element->name, x->spelling, 0);
    const operand *out = add_output(w, 1);
    settle_forms(w, 1, CW_ANY_STRIDE);
    write_head(w, "each thread keeps the running results along the last axis of x", ", bool has_carry");
    write_position(w);
    SAY(w, "    %s total = %s;\n", x->spelling, value(w, x, "0"));
    SAY(w, "    if (has_carry)\n        total = %s(%s, total);\n", callee(w), place(w, carry, NULL));
    SAY(w, "    %s = total;\n", place(w, out, "0"));
    SAY(w,
        "    for (long n = 1; n < x.shape[%d]; n++) {\n        total = %s(total, %s);\n        %s = total;\n "
        "   }\n",
        w->loop_ndim, callee(w), value(w, x, "n"), place(w, out, "n"));
}

static void write_reduceat(writer *w)
{
    const operand *x = add_sequence(w), *first = add_indices(w, "first"), *last = add_indices(w, "last");
    add_output(w, 0);
    settle_forms(w, 1, CW_ANY_STRIDE);
    write_head(w, "each thread reduces the last axis of x from `first` until `last`", "");
    write_position(w);
    SAY(w, "    %s total = %s;\n", x->spelling, value(w, x, place(w, first, NULL)));
    write_fold(w, x, TEXT(w, "long n = %s + 1", place(w, first, NULL)), place(w, last, NULL));
    SAY(w, "    %s = total;\n", place(w, w->guide, NULL));
}

static void write_at(writer *w)
{
    operand *target =
        add_operand(w, "target", w->signature->parameters.items[0].element, w->marked->spellings[0], 1);
    target->is_mutable = target->may_convert = true;
    w->guide = target;
    const operand *row = add_indices(w, "row"), *first = add_indices(w, "first"),
                  *last = add_indices(w, "last");
    operand *order = add_operand(w, "order", "int64", "long", 1), *values = NULL;
    order->is_whole = true;
    if (w->signature->input_count == 2) {
        values =
            add_operand(w, "values", w->signature->parameters.items[1].element, w->marked->spellings[1], 1);
        values->may_convert = values->may_be_number = true;
    }
    settle_forms(w, 1, CW_ANY_STRIDE);
    write_head(w, "each thread updates one element of the target, as often as it is indexed", "");
    write_position(w);
    const char *element = place(w, target, place(w, row, NULL));
    const char *total =
        cw_converted(w->arena, "total", target->form.element, target->element, target->spelling);
    const char *result =
        TEXT(w, "%s(%s)", callee(w), values ? joined(w, total, value(w, values, "order(n)")) : total);
    SAY(w, "    %s total = %s;\n", stored_type(target), element);
    SAY(w, "    for (long n = %s; n < %s; n++)\n        total = %s;\n", place(w, first, NULL),
        place(w, last, NULL),
        cw_converted(w->arena, result, cw_element_named(w->signature->result), target->form.element,
                     stored_type(target)));
    SAY(w, "    %s = total;\n", element);
}

// ---- Stencils

static void add_stencil_operands(writer *w)
{
    int ndim = 0;
    CW_EACH (parameter, w->signature->parameters) {
        operand *o = add_parameter(w, parameter_index);
        o->is_whole = !parameter.is_window;
        o->may_convert = false;
        ndim = parameter.is_window ? parameter.ndim : ndim;
    }
    add_output(w, 0);
    settle_forms(w, ndim, CW_ANY_STRIDE);
}

static void write_stencil_call(writer *w, const char *indentation, bool is_at_border)
{
    const char *arguments = NULL;
    CW_EACH (parameter, w->signature->parameters) {
        const operand *o = w->operands.items[parameter_index];
        const cw_type *type =
            cw_referent(w->marked->function->parameters.items[parameter_index]->entity.type);
        const char *view = parameter.is_window ? local_name(w, o, "window") : o->name;
        if (parameter.is_window)
            SAY(w, "%s%s %s = {%s, {%s}%s};\n", indentation,
                cw_type_text(w->unit, cw_unqualified(w->unit, type)), view, o->name, indices(w, ", "),
                is_at_border ? TEXT(w, ", mode, %s", local_name(w, o, "cval")) : "");
        arguments = joined(w, arguments, view);
    }
    SAY(w, "%s%s = %s(%s);\n", indentation, place(w, w->guide, NULL), callee(w), arguments);
}

static void write_interior(writer *w)
{
    add_stencil_operands(w);
    write_head(w, "one thread for each cell whose neighbourhood lies inside the array", "");
    write_position(w);
    write_stencil_call(w, "    ", false);
}

static const char *reach_text(const writer *w, const int64_t *reach)
{
    const char *list = NULL;
    for (int axis = 0; axis < w->loop_ndim; axis++)
        list = joined(w, list, TEXT(w, "%" PRId64, reach[axis]));
    return list;
}

static void write_border(writer *w)
{
    add_stencil_operands(w);
    const char *more = TEXT(w, ", long first, cw::border_mode mode, %s out_cval", stored_type(w->guide));
    CW_EACH (parameter, w->signature->parameters) {
        const operand *o = w->operands.items[parameter_index];
        more = parameter.is_window ? TEXT(w, "%s, %s %s", more, o->spelling, local_name(w, o, "cval")) : more;
    }
    write_head(w, "one thread for each cell whose neighbourhood leaves the array", more);
    SAY(w, "    const cw::border<%d> border = {{%s}, {%s}};\n    long cell[%d];\n", w->loop_ndim,
        reach_text(w, w->signature->before), reach_text(w, w->signature->after), w->loop_ndim);
    SAY(w, "    if (!border.find(first + cw::position_x(), out.shape, cell))\n        return;\n");
    for (int axis = 0; axis < w->loop_ndim; axis++)
        SAY(w, "    long %s = cell[%d];\n", index_name(w, axis), axis);
    SAY(w, "    if (mode == cw::border_mode::fill) {\n        %s = out_cval;\n    } else {\n",
        place(w, w->guide, NULL));
    write_stencil_call(w, "        ", true);
    SAY(w, "    }\n");
}

// ---- The operations

static bool is_unary_or_binary(const cw_array_signature *signature)
{
    return signature->input_count <= 2;
}

static bool is_closed(const cw_array_signature *signature)
{
    const cw_array_parameter *parameters = signature->parameters.items;
    return signature->input_count == 2 && strcmp(parameters[0].element, signature->result) == 0 &&
           strcmp(parameters[1].element, signature->result) == 0;
}

static bool is_reorderable(const cw_array_signature *signature)
{
    return is_closed(signature) && signature->is_reorderable;
}

static const struct operation {
    const char *name;
    cw_array_kind kind;
    void (*write)(writer *w);
    bool (*applies)(const cw_array_signature *signature); // NULL: always
    bool is_shown;                                        // when none is asked for
} operations[] = {
    {"map", CW_ARRAY_VECTORIZE, write_map, NULL, true},
    {"reduce", CW_ARRAY_VECTORIZE, write_reduce, is_closed, true},
    {"reduce_wide", CW_ARRAY_VECTORIZE, write_wide_reduce, is_reorderable, false},
    {"accumulate", CW_ARRAY_VECTORIZE, write_accumulate, is_closed, false},
    {"reduceat", CW_ARRAY_VECTORIZE, write_reduceat, is_closed, false},
    {"at", CW_ARRAY_VECTORIZE, write_at, is_unary_or_binary, false},
    {"map", CW_ARRAY_GUVECTORIZE, write_general_map, NULL, true},
    {"interior", CW_ARRAY_STENCIL, write_interior, NULL, true},
    {"border", CW_ARRAY_STENCIL, write_border, NULL, true},
};

static bool offers(const cw_array_signature *signature, const struct operation *operation)
{
    return operation->kind == signature->kind && (!operation->applies || operation->applies(signature));
}

cw_operation_list cw_default_operations(cw_arena *arena, const cw_array_signature *signature)
{
    cw_operation_list list = {0};
    for (int i = 0; i < CW_COUNT(operations); i++)
        if (operations[i].is_shown && offers(signature, &operations[i]) &&
            (!operations[i].applies || signature->is_reorderable))
            CW_PUSH(arena, list, operations[i].name);
    return list;
}

const char *cw_write_array_kernel(cw_unit *unit, const cw_marked_function *marked, const cw_array_name *name,
                                  const char *symbol)
{
    writer w = {unit, &unit->arena, marked, &marked->signature, name, symbol, .guide = NULL};
    const char *offered = NULL;
    for (int i = 0; i < CW_COUNT(operations); i++) {
        if (!offers(w.signature, &operations[i]))
            continue;
        offered = joined(&w, offered, operations[i].name);
        if (strcmp(operations[i].name, name->operation) != 0)
            continue;
        operations[i].write(&w);
        SAY(&w, "}\n");
        return w.text.bytes;
    }
    cw_fail(unit, marked->function ? marked->function->entity.at : NULL,
            "'%s' has no operation '%s'; it has %s", marked->callee, name->operation, offered);
}
