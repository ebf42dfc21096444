// The compiler's half of the HIP back end.
#pragma once

#include "runtime/backend.h"

// Where ROCm's libraries are sought.
#define CW_ROCM_PLACES                                                                    \
    .homes = CW_NAMES("ROCM_PATH", "HIP_PATH"), .wheels = CW_NAMES("_rocm_sdk_core/lib"), \
    .folders = CW_NAMES("/opt/rocm/lib", "/opt/rocm-*/lib")

// An array that is added to each code object, with the addresses of its kernels and variables. A variable
// that the loader cannot find by name has the symbol "cw_symbols[INDEX]".
#define CW_HIP_TABLE "cw_symbols"

// These are as in cw_backend.
cw_software_info cw_survey_hiprtc(cw_arena *arena, cw_error **error);
bool cw_identify_hiprtc(cw_compilation *compilation, cw_error **error);
bool cw_compile_with_hiprtc(cw_compilation *compilation, cw_error **error);

// code_object.c: through AMD's code object manager, which hiprtc must have loaded already.
const char *cw_stamp_comgr(cw_arena *arena, cw_error **error); // first; see cw_stamp_library
bool cw_check_hip_arch(cw_compilation *compilation, cw_error **error);
bool cw_read_hip_figures(cw_compilation *compilation, cw_error **error);
bool cw_disassemble_hip(cw_compilation *compilation, cw_error **error);
