// The command `check`: a table of kernels by target.
//
// Each target first gets the whole file. Only one that refuses it is then asked kernel by kernel.

#include <stdlib.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/jobs.h"
#include "cli/json.h"
#include "cli/report.h"
#include "cli/source.h"
#include "cli/table.h"

#define COMPILED "ok"
#define TRANSLATED "ok*"
#define REFUSED "refused"
#define TEMPLATE "template"

// There is a job for each file and target, the targets of one file together.
typedef struct checker {
    session *session;
    const source *files;
    const target *targets;
    int target_count;

    json_t *columns; // of the file at hand: each target's result
    table results;
    int passed;
    bool was_only_translated, has_template; // somewhere in the table
} checker;

static void warn_of_portability(session *s, const source *file, const cw_build_info *build)
{
    for (int i = 0; i < build->change_count; i++) {
        const cw_change_info *change = build->changes[i];
        const cw_location *at = &change->location;
        if (strcmp(change->kind, "portability") != 0 || !at->file)
            continue;
        json_t *line = json_array_get(source_lines(s, file, build, at->file), (size_t)at->line - 1);
        report_warning(s, at, change->text, json_string_value(line));
    }
}

// `kernel` is NULL for all the chosen ones.
static cw_options *options_for(session *s, const target *t, const char *kernel)
{
    cw_options *options = make_options(s, t);
    if (kernel)
        cw_options_add_kernel(options, kernel, &s->error);
    else
        add_chosen_kernels(s, options);
    cw_options_set(options, CW_SET_ALLOW_NO_KERNELS, true, &s->error);
    return options;
}

// Returns NULL if the target refuses.
static cw_build *try_target(session *s, const source *file, const target *t, const char *kernel)
{
    cw_build *build = build_as_far_as_possible(s, file, options_for(s, t, kernel));
    if (build)
        warn_of_portability(s, file, cw_build_get_info(build));
    clear_error(s);
    return build;
}

// For a file that the target refuses. CUDA refuses least, so its translation names the kernels.
static cw_build *list_kernels(session *s, const source *file)
{
    target cuda = {.info = cw_registry_find(known_targets(s), "cuda", NULL)};
    cw_options *options = options_for(s, &cuda, NULL);
    cw_build *build = build_source(s, file, options, false);
    cw_options_free(options);
    clear_error(s);
    return build;
}

static json_t *verdict(const cw_build *build)
{
    return json_string(!build ? REFUSED : cw_build_get_info(build)->compiler ? COMPILED : TRANSLATED);
}

static json_t *check_one(void *state, int index)
{
    const checker *c = state;
    session *s = c->session;
    const source *file = &c->files[index / c->target_count];
    const target *t = &c->targets[index % c->target_count];
    cw_build *whole = try_target(s, file, t, NULL), *listing = whole ? whole : list_kernels(s, file);
    const cw_build_info *info = listing ? cw_build_get_info(listing) : &(cw_build_info){0};

    json_t *rows = json_object(), *result = json_pack("{so so}", "file", verdict(whole), "rows", rows);
    for (int k = 0; k < info->kernel_count; k++) {
        const char *name = info->kernels[k]->name;
        cw_build *own = whole || info->kernel_count == 1 ? NULL : try_target(s, file, t, name);
        json_object_set_new(rows, name, verdict(own ? own : whole));
        cw_build_release(own);
    }
    for (int k = 0; k < info->template_count && !flag_value(s, FLAG_KERNEL); k++)
        json_object_set_new(rows, format_text(s, "%s<...>", info->templates[k]->name), json_string(TEMPLATE));
    cw_build_release(listing);
    return result;
}

static const char *file_verdict(const json_t *column)
{
    const char *text = text_of(column, "file");
    return text ? text : REFUSED;
}

// `kernel` is NULL for a row about the whole file.
static void add_verdicts(checker *c, const source *file, const char *kernel)
{
    add_cell(&c->results, file->name);
    add_cell(&c->results, format_text(c->session, "%s", kernel ? kernel : "(the file)"));
    for (int t = 0; t < c->target_count; t++) {
        const json_t *column = json_array_get(c->columns, t), *rows = json_object_get(column, "rows");
        const char *text = text_of(rows, kernel);
        if (!text) // the kernel may lie in a branch of the preprocessor that this target does not take
            text = kernel && json_object_size(rows) ? "-" : file_verdict(column);
        add_cell(&c->results, format_text(c->session, "%s", text));
        c->was_only_translated |= strcmp(text, TRANSLATED) == 0;
        c->has_template |= strcmp(text, TEMPLATE) == 0;
    }
}

static void receive_column(void *state, int index, json_t *result)
{
    checker *c = state;
    json_array_append(c->columns, result);
    if ((int)json_array_size(c->columns) < c->target_count)
        return;

    const source *file = &c->files[index / c->target_count];
    json_t *kernels = json_object();
    bool passes = true;
    for (int t = 0; t < c->target_count; t++) {
        json_object_update(kernels, json_object_get(json_array_get(c->columns, t), "rows"));
        passes &= strcmp(file_verdict(json_array_get(c->columns, t)), REFUSED) != 0;
    }
    for (void *at = json_object_iter(kernels); at; at = json_object_iter_next(kernels, at))
        add_verdicts(c, file, json_object_iter_key(at));
    if (!json_object_size(kernels))
        add_verdicts(c, file, NULL);
    c->passed += passes;
    json_decref(kernels);
    json_array_clear(c->columns);
}

static const char *describe_job(void *state, int index)
{
    const checker *c = state;
    return format_text(c->session, "%s for %s", c->files[index / c->target_count].name,
                       c->targets[index % c->target_count].label);
}

int command_check(session *s)
{
    source *files = allocate(s, (size_t)s->operand_count, sizeof *files);
    checker c = {.session = s, .files = files, .columns = json_array()};
    c.targets = chosen_targets(s, &c.target_count);
    for (int i = 0; i < s->operand_count; i++)
        files[i] = open_source(s, s->operands[i]);
    c.results = new_table(s, 2 + c.target_count);
    add_cell(&c.results, "FILE");
    add_cell(&c.results, "KERNEL");
    for (int t = 0; t < c.target_count; t++)
        add_cell(&c.results, c.targets[t].label);

    run_jobs(s, &(job_list){s->operand_count * c.target_count, &c, check_one, receive_column, describe_job});
    json_decref(c.columns);

    print_table(&c.results, 0);
    if (c.was_only_translated)
        printf("\n* translated but not compiled%s\n",
               flag_value(s, FLAG_NO_COMPILE) ? "" : ": 'crosswarp devices' says which compiler is absent");
    if (c.has_template)
        puts("\nA template is checked when --kernel names an instance, as in --kernel 'sum<float>'.");
    if (s->operand_count > 1)
        printf("\n%d of %d files build on every target.\n", c.passed, s->operand_count);
    return c.passed == s->operand_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
