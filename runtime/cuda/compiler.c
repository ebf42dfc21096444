// Compiles with NVRTC: to a cubin, or to PTX for a GPU that is newer than NVRTC.
#include "runtime/vendor/compiler.h"

#include "runtime/base/file.h"
#include "runtime/cuda/cuda.h"
#include "runtime/vendor/elf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cw_rtc_calls twins;
static struct {
    CW_NVRTC_CALLS(CW_DECLARE_CALL)
} own;

static cw_vendor_library nvrtc = {
    .name = "NVRTC",
    .override = "CROSSWARP_NVRTC",
    .files = CW_NAMES("libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"),
    .homes = CW_NAMES("CUDA_HOME", "CUDA_PATH"),
    .wheels = CW_NAMES("nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"),
    .folders = CW_NAMES("/usr/local/cuda/lib64", "/usr/local/cuda-*/lib64", "/opt/cuda/lib64"),
    .symbols = (const cw_vendor_symbol[]){CW_RTC_CALLS(CW_BIND_CUDA_TWIN) CW_NVRTC_CALLS(CW_BIND_CALL){0}},
};

cw_software_info cw_survey_nvrtc(cw_arena *arena, cw_error **error)
{
    cw_software_info software = cw_survey_vendor_library(&nvrtc, arena, error);
    int major, minor;
    if (software.is_found && !own.get_version(&major, &minor))
        software.detail = cw_keep(arena, error, "%d.%d, %s", major, minor, software.detail);
    return software;
}

// NVRTC has no headers built in. Those of its own release come first.
static const char *find_headers(cw_arena *arena, cw_error **error)
{
    const char *home = cw_environment("CUDA_HOME"), *slash = strrchr(nvrtc.path, '/');
    const char *beside = cw_keep(arena, error, "%.*s", slash ? (int)(slash - nvrtc.path) : 0, nvrtc.path);
    const char *const places[][2] = {
        {beside, "../include"},                      // the toolkit, and wheels from CUDA 13
        {beside, "../../cuda_runtime/include"},      // older wheels
        {beside, "../targets/x86_64-linux/include"}, // conda
        {beside, "../targets/sbsa-linux/include"},   // conda on Arm
        {home ? home : cw_environment("CUDA_PATH"), "include"},
        {"/usr", "include"},
    };
    for (int i = 0; !*error && i < CW_COUNT(places); i++) {
        char *header =
            places[i][0] ? cw_keep(arena, error, "%s/%s/cuda_fp16.h", places[i][0], places[i][1]) : NULL;
        if (header && access(header, R_OK) == 0) {
            *strrchr(header, '/') = '\0';
            return header;
        }
    }
    return NULL;
}

bool cw_identify_nvrtc(cw_compilation *compilation, cw_error **error)
{
    int major = 0, minor = 0;
    if (!cw_load_vendor_library(&nvrtc, error))
        return false;
    own.get_version(&major, &minor);
    cw_arena *arena = compilation->arena;
    const char *stamp = cw_stamp_library(nvrtc.path, arena, error), *headers = find_headers(arena, error);
    if (*error)
        return false;
    compilation->binary.compiler = cw_keep(arena, error, "NVRTC %d.%d", major, minor);
    compilation->identity = cw_keep(arena, error, "%s %s", stamp, headers ? headers : "");
    return !*error;
}

// The driver finishes PTX for any later GPU, so a device that NVRTC does not know gets the newest that it
// does.
static const char *choose_arch(cw_rtc_job *job)
{
    const cw_compilation *compilation = job->compilation;
    const char *wanted = compilation->translation->arch;
    int count, number = (int)strtol(strchr(wanted, '_') + 1, NULL, 10), below = 0;
    if (!cw_rtc_did(job, own.count_archs(&count)))
        return NULL;
    int *known = CW_NEW_ARRAY(compilation->arena, int, count);
    if (!cw_rtc_did(job, own.get_archs(known)))
        return NULL;
    cw_text names = {0};
    for (int i = 0; i < count; i++) {
        if (known[i] == number)
            return wanted;
        if (known[i] < number && known[i] > below)
            below = known[i];
        cw_appendf(compilation->arena, &names, "%s sm_%d", i ? "," : "", known[i]);
    }
    if (compilation->device && below)
        return cw_format(compilation->arena, "compute_%d", below);
    cw_set_error(job->error, CW_ERROR_UNAVAILABLE, "%s cannot compile for %s; it knows%s",
                 compilation->binary.compiler, wanted, count ? names.bytes : " none");
    return NULL;
}

static void choose_options(cw_rtc_job *job, const char *arch)
{
    cw_arena *arena = job->compilation->arena;
    CW_EACH (option, job->compilation->translation->build_options)
        CW_PUSH(arena, job->options,
                strncmp(option, "-arch=", 6) ? option : cw_format(arena, "-arch=%s", arch));
    CW_PUSH(arena, job->options, "--disable-warnings");
    CW_PUSH(arena, job->options, "--ptxas-options=-v");
    if (job->compilation->wants_debug)
        CW_PUSH(arena, job->options, "--generate-line-info");
    const char *headers = find_headers(arena, job->error);
    if (headers) {
        CW_PUSH(arena, job->options, cw_format(arena, "-I%s", headers));
        CW_PUSH(arena, job->options, cw_format(arena, "-I%s/cccl", headers));
    }
}

static bool announce(cw_rtc_job *job, const char *expression, const char **symbol)
{
    (void)symbol;
    return cw_rtc_did(job, own.add_name(job->program, expression));
}

static bool resolve(cw_rtc_job *job, const char *expression, const char **symbol)
{
    const char *found;
    if (!cw_rtc_did(job, own.get_symbol(job->program, expression, &found)))
        return false;
    *symbol = cw_copy_string(job->compilation->arena, found, strlen(found));
    return true;
}

// The number before `words` in ptxas's report on a kernel:
//
//     Function properties for saxpy
//         0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
//     ptxas info    : Used 10 registers, used 0 barriers
static int64_t reported(const char *report, const char *words)
{
    const char *digits = report ? strstr(report, words) : NULL;
    if (!digits)
        return -1;
    while (digits > report && isdigit((unsigned char)digits[-1]))
        digits--;
    return strtoll(digits, NULL, 10);
}

static void read_figures(cw_rtc_job *job)
{
    cw_compilation *compilation = job->compilation;
    cw_elf elf;
    if (!cw_open_elf(&elf, compilation->binary.bytes, compilation->binary.size))
        return;
    CW_EACH (interface, compilation->translation->kernels) {
        cw_compiled_kernel *kernel = &compilation->binary.kernels[interface_index];
        const Elf64_Sym *symbol = interface.refusal ? NULL : cw_elf_symbol(&elf, kernel->symbol);
        if (!symbol)
            continue;
        const char *report =
            strstr(job->log, cw_format(compilation->arena, "Function properties for %s\n", kernel->symbol));
        kernel->code_bytes = (int64_t)symbol->st_size;
        kernel->registers = reported(report, " registers");
        kernel->spill_bytes = reported(report, " bytes spill stores");
        kernel->stack_bytes = reported(report, " bytes stack frame");
    }
}

static void compile(cw_arena *arena, void *argument)
{
    (void)arena;
    cw_rtc_job *job = argument;
    cw_binary *binary = &job->compilation->binary;
    const char *arch = choose_arch(job);
    if (!arch)
        return;
    choose_options(job, arch);
    if (!cw_rtc_create(job, job->compilation->translation->text) || !cw_each_name_expression(job, announce) ||
        !cw_rtc_compile(job) || !cw_each_name_expression(job, resolve))
        return;

    bool is_virtual = !strncmp(arch, "compute_", 8);
    const char *ptx = NULL;
    if ((is_virtual || job->compilation->wants_assembly) &&
        !(ptx = cw_rtc_fetch(job, own.get_ptx_size, own.get_ptx, &(size_t){0})))
        return;
    binary->assembly = job->compilation->wants_assembly ? ptx : NULL;
    if (is_virtual) {
        binary->bytes = (const unsigned char *)ptx;
        binary->size = strlen(ptx);
    } else if ((binary->bytes = (const unsigned char *)cw_rtc_fetch(job, twins.get_code_size, twins.get_code,
                                                                    &binary->size))) {
        read_figures(job);
    }
}

bool cw_compile_with_nvrtc(cw_compilation *compilation, cw_error **error)
{
    return cw_run_rtc(&(cw_rtc_job){.compilation = compilation,
                                    .calls = &twins,
                                    .get_error_text = own.get_error_text,
                                    .error = error},
                      compile);
}
