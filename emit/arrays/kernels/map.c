// The kernels that call a function once for each position: vectorize and guvectorize.
#include "emit/arrays/kernels/writer.h"

void cw_write_map(cw_kernel_writer *w)
{
    for (int i = 0; i < w->signature->input_count; i++)
        cw_add_parameter_operand(w, i);
    cw_kernel_operand *out = cw_add_output_operand(w, 0);
    out->may_convert = true;
    cw_settle_forms(w, 1, CW_UNIT_STRIDE);
    const char *arguments = NULL;
    CW_EACH (o, w->operands) {
        o->is_pointer = o->form.ndim == 1 && o->form.strides[0] == CW_UNIT_STRIDE;
        arguments = o == out ? arguments : cw_listed(w, arguments, cw_element_value(w, o, NULL));
    }
    cw_write_kernel_head(w, "one thread for each element", out->is_pointer ? ", long count" : "");
    cw_write_position(w);
    const char *result = w->marked->function ? TEXT(w, "%s(%s)", cw_callee_text(w), arguments) : arguments;
    SAY(w, "    %s = %s;\n", cw_element_place(w, out, NULL),
        cw_converted(w->arena, result, out->element, out->form.element, cw_stored_spelling(out)));
}

void cw_write_general_map(cw_kernel_writer *w)
{
    for (int i = 0; i < w->signature->parameters.count; i++) {
        const cw_kernel_operand *o = cw_add_parameter_operand(w, i);
        w->guide = w->guide && o->may_be_number ? w->guide : o;
    }
    cw_settle_forms(w, 1, CW_ANY_STRIDE);
    cw_write_kernel_head(w, "one thread for each position along the loop axes", "");
    cw_write_position(w);
    const char *arguments = NULL, *stores = "";
    CW_EACH (o, w->operands) {
        const cw_type *type = w->marked->function->parameters.items[o_index]->entity.type;
        const char *argument =
            o->core ? TEXT(w, "%s[%s]", o->name, cw_loop_indices(w, "][")) : cw_element_value(w, o, NULL);
        // What a reference is bound to gets a name. A number then stays in a register.
        if (type->kind == CW_TYPE_REFERENCE && !(type->base->qualifiers & CW_CONST)) {
            const char *local = cw_name_beside(w, o, "here");
            SAY(w, "    %s %s = %s;\n", cw_type_text(w->unit, type->base), local, argument);
            if (!o->core && w->signature->parameters.items[o_index].is_written)
                stores = TEXT(w, "%s    %s = %s;\n", stores, argument, local);
            argument = local;
        }
        arguments = cw_listed(w, arguments, argument);
    }
    SAY(w, "    %s(%s);\n%s", cw_callee_text(w), arguments, stores);
}
