// Options, builds made with no device, and what a module does when its files change.
#include "tests/runtime/support.h"

#include <unistd.h>

static const char source[] = "#include \"factor.h\"\n"
                             "__global__ void fill(float *x) { *x = FACTOR * EXTRA; }\n"
                             "template <class T> __global__ void late(T *x) { *x = FACTOR; }\n";

static cw_options *options_for_device(void)
{
    const cw_device_info *info = cw_device_get_info(device);
    cw_options *options = cw_options_new(&error);
    cw_options_set_target(options, info->target, info->arch, &error);
    cw_options_add_header(options, "factor.h", "#define FACTOR 1.5f\n", &error);
    cw_options_define(options, "EXTRA=3", &error);
    return options;
}

static void expect_fill(cw_module *own, const char *kernel, float expected)
{
    cw_array *x = kept(cw_zeros(device, CW_FLOAT32, CW_SHAPE(1), NULL, &error));
    cw_launch(cw_module_kernel(own, kernel, &error), THREADS(1), CW_ARGS(x), &error);
    EXPECT_VALUES(x, float, expected);
}

static void a_saved_build_runs_with_no_compiler(void **state UNUSED)
{
    cw_options *options = options_for_device();
    cw_build *build = cw_compile_source("fill.cu", source, options, &error);
    cw_options_free(options);
    cw_build_save(build, "fill.cwb", &error);
    cw_build_release(build);

    setenv("CC", "no-such-compiler", 1);
    build = cw_build_load("fill.cwb", &error);
    cw_module *own = cw_module_from_build(device, build, &error);
    cw_build_release(build);
    unsetenv("CC");
    expect_fill(own, "fill", 4.5f);
    assert_true(cw_module_get_info(own)->compile_seconds == 0);
    EXPECT_REFUSAL(cw_module_kernel(own, "late<float>", &error), "no kernel 'late<float>'; it has fill");
    cw_module_release(own);

    assert_int_equal(truncate("fill.cwb", 200), 0);
    EXPECT_FAILURE(cw_build_load("fill.cwb", &error), CW_ERROR_FILE,
                   "cannot load 'fill.cwb': the saved build is damaged");
    EXPECT_FAILURE(cw_build_from_bytes(source, sizeof source, &error), CW_ERROR_FILE, "not a saved build");
}

static void a_translation_is_compiled_when_it_is_loaded(void **state UNUSED)
{
    cw_options *options = options_for_device();
    cw_build *build = cw_translate_source("fill.cu", source, options, &error);
    cw_module *own = cw_module_from_build(device, build, &error);
    expect_fill(own, "fill", 4.5f);
    assert_null(cw_build_get_info(build)->binary);
    cw_module_release(own);
    cw_build_release(build);

    cw_options_set_target(options, is_on("hip") ? "cuda" : "hip", NULL, &error);
    build = cw_translate_source("fill.cu", source, options, &error);
    EXPECT_REFUSAL(cw_module_from_build(device, build, &error), "cannot run a build for the target");
    EXPECT_REFUSAL(cw_module_from_source(device, NULL, source, options, &error),
                   "cannot run code for the target");
    cw_build_release(build);
    cw_options_free(options);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void later_instances_come_from_the_same_files(void **state UNUSED)
{
    write_file("fill.cu", source);
    write_file("factor.h", "#define FACTOR 2\n#define EXTRA 1\n");
    cw_module *own = cw_module_from_file(device, "fill.cu", NULL, &error);
    unlink("fill.cu");
    expect_fill(own, "late", 2);
    write_file("factor.h", "#define FACTOR 3\n#define EXTRA 1\n");
    EXPECT_FAILURE(cw_module_kernel(own, "late<int>", &error), CW_ERROR_FILE, "have changed");
    cw_module_release(own);
    EXPECT_FAILURE(cw_module_from_file(device, "fill.cu", NULL, &error), CW_ERROR_FILE,
                   "cannot read 'fill.cu'");
}

static void errors_have_places_and_stop_a_sequence(void **state UNUSED)
{
    cw_module *own = cw_module_from_source(device, "bad.cu", "\n__global__ void k() { oops; }", NULL, &error);
    const cw_error *first = error;
    assert_false(own || cw_module_kernel(own, "k", &error) || cw_device_open("cpu", &error));
    assert_ptr_equal(error, first);
    assert_int_equal(cw_error_diagnostic(error, 0)->location.column, 23);
    expect_error(CW_ERROR_SOURCE, "bad.cu:2:23: error: ", __FILE__, __LINE__);

    EXPECT_REFUSAL(cw_translate_source(NULL, source, NULL, &error), "no target");
    EXPECT_REFUSAL(cw_device_open("opnecl", &error), "did you mean 'opencl'");
    EXPECT_REFUSAL(cw_device_open("cpu:x", &error), "names no device");
    EXPECT_FAILURE(cw_device_open("cpu:1", &error), CW_ERROR_UNAVAILABLE, "only one");
    cw_options *options = cw_options_new(&error);
    EXPECT_REFUSAL(cw_options_define(options, "A=1\n#error", &error), "line break");
    EXPECT_REFUSAL(cw_options_define(options, "1A", &error), "does not name a macro");
    EXPECT_REFUSAL(cw_options_set(options, (cw_setting)99, 1, &error), "no setting 99");
    cw_options_free(options);
}

static void a_kernel_that_the_device_cannot_run_spares_the_others(void **state UNUSED)
{
    if (!is_on("opencl"))
        skip();
    cw_options *options = cw_options_new(&error);
    cw_options_set(options, CW_SET_WITHOUT, CW_FEATURE_DOUBLE, &error);
    cw_module *own = cw_module_from_source(device, "mixed.cu",
                                           "__global__ void wide(double *x) { *x = 1; }\n"
                                           "__global__ void narrow(float *x) { *x = 2; }\n",
                                           options, &error);
    cw_options_free(options);
    expect_fill(own, "narrow", 2);
    EXPECT_FAILURE(cw_module_kernel(own, "wide", &error), CW_ERROR_SOURCE, "mixed.cu:1:");
    cw_module_release(own);
}

static void a_registered_target_replaces_a_built_in(void **state UNUSED)
{
    cw_registry *registry = cw_registry_new(&error);
    cw_registry_add(registry, "mine", cw_device_get_info(device)->target, 0, NULL,
                    "[[cw::target(\"mine\")]] __device__ float sinf(float) { return 7; }", &error);
    EXPECT_REFUSAL(cw_registry_add(registry, "MINE", "cpu", 0, NULL, NULL, &error), "already in use");
    cw_options *options = cw_options_new(&error);
    cw_options_set_registry(options, registry, &error);
    cw_registry_release(registry);
    cw_options_set_target(options, "mine", NULL, &error);
    cw_module *own = cw_module_from_source(device, NULL, "__global__ void k(float *x) { *x = sinf(*x); }",
                                           options, &error);
    cw_options_free(options);
    expect_fill(own, "k", 7);
    cw_module_release(own);
}

int test_builds(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_saved_build_runs_with_no_compiler),
        TEST(a_translation_is_compiled_when_it_is_loaded),
        TEST(later_instances_come_from_the_same_files),
        TEST(errors_have_places_and_stop_a_sequence),
        TEST(a_kernel_that_the_device_cannot_run_spares_the_others),
        TEST(a_registered_target_replaces_a_built_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
