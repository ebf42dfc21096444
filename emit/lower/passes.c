// The way from a checked program to OpenCL C or C11.
#include "emit/converge/converge.h"
#include "emit/cpu/cpu.h"
#include "emit/lower/emit.h"
#include "emit/native/native.h"
#include "emit/print/print.h"
#include "emit/spaces/spaces.h"

static cw_c_pass *const opencl_passes[] = {
    cw_record_faults,
    cw_limit_assumptions,
    cw_batch_shuffle_loops,
    cw_converge,
    cw_adapt_printf,
    cw_define_device_fence,
    cw_place_variables,
    cw_adapt_kernel_parameters,
    cw_infer_spaces,
    cw_answer_space_tests,
    cw_simplify_mixed_reads,
    cw_tag_mixed_pointers,
    cw_address_components,
    cw_share_volatile_words,
    cw_call_for_indices,
    cw_require_sub_groups,
    cw_state_requirements,
    cw_print_module,
    NULL,
};

static cw_c_pass *const c_passes[] = {
    cw_record_faults,     cw_batch_shuffle_loops,
    cw_converge,          cw_adapt_printf,
    cw_localize_atomics,  cw_answer_space_tests,
    cw_limit_assumptions, cw_check_accesses,
    cw_place_variables,   cw_make_thread_loops,
    cw_add_grid_loops,    cw_state_requirements,
    cw_print_module,      NULL,
};

void cw_emit_lowered(cw_output *output, cw_program *program)
{
    cw_unit *unit = output->unit;
    cw_refuse_stray_meetings(unit, program);
    if (unit->error_count)
        return;
    cw_keep_in_step(unit, program);
    cw_c_module *module = cw_lower(output, program);

    bool is_opencl = unit->profile.target->dialect == CW_DIALECT_OPENCL;
    for (cw_c_pass *const *pass = is_opencl ? opencl_passes : c_passes; *pass && !unit->error_count; pass++) {
        cw_c_collect(module);
        (*pass)(module);
    }
}
