// The command `check`: a table of kernels by target.
//
// Each target first gets the whole file. Only one that refuses it is then asked kernel by kernel.

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/report.h"
#include "cli/source.h"
#include "cli/table.h"

typedef struct checker {
    session *session;
    const target *targets;
    int target_count;
    table results;
    bool shows_progress;
    bool was_only_translated, has_template; // somewhere in the table
} checker;

static void erase_progress(const checker *c)
{
    if (c->shows_progress)
        fputs("\r\033[K", stderr);
}

static void show_progress(const checker *c, int index, const target *t)
{
    if (!c->shows_progress)
        return;
    erase_progress(c);
    fprintf(stderr, "[%d/%d] ", index + 1, c->session->operand_count);
    print_plainly(stderr, c->session->operands[index]);
    fprintf(stderr, " for %s", t->label);
    fflush(stderr);
}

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

// `kernel` is NULL for all the chosen ones. Returns NULL if the target refuses.
static cw_build *try_target(checker *c, const source *file, const target *t, const char *kernel)
{
    session *s = c->session;
    cw_options *options = make_options(s, t);
    if (kernel)
        cw_options_add_kernel(options, kernel, &s->error);
    else
        add_chosen_kernels(s, options);
    cw_options_set(options, CW_SET_ALLOW_NO_KERNELS, true, &s->error);
    cw_build *build = build_as_far_as_possible(s, file, options);
    cw_options_free(options);

    erase_progress(c);
    if (cw_error_status(s->error) == CW_ERROR_ARGUMENT)
        stop_on_usage_error(s);
    if (build) {
        report_warnings(s, cw_build_get_info(build));
        warn_of_portability(s, file, cw_build_get_info(build));
    } else {
        report_error(s, s->error);
    }
    clear_error(s);
    return build;
}

static const char *verdict(checker *c, const cw_build *build)
{
    if (!build)
        return "refused";
    bool is_compiled = cw_build_get_info(build)->compiler != NULL;
    c->was_only_translated |= !is_compiled;
    return is_compiled ? "ok" : "ok*";
}

static void add_kernel_row(checker *c, const source *file, cw_build **wholes, const char *kernel,
                           bool is_alone)
{
    add_cell(&c->results, file->name);
    add_cell(&c->results, format_text(c->session, "%s", kernel));
    for (int t = 0; t < c->target_count; t++) {
        cw_build *own = wholes[t] || is_alone ? NULL : try_target(c, file, &c->targets[t], kernel);
        add_cell(&c->results, verdict(c, own ? own : wholes[t]));
        cw_build_release(own);
    }
}

// For a file that no chosen target takes whole. CUDA refuses least, so its translation names the kernels.
static cw_build *list_kernels(session *s, const source *file)
{
    cw_options *options =
        make_options(s, &(target){.info = cw_registry_find(known_targets(s), "cuda", NULL)});
    add_chosen_kernels(s, options);
    cw_build *build = build_source(s, file, options, false);
    cw_options_free(options);
    clear_error(s);
    return build;
}

static void add_rows(checker *c, const source *file, cw_build **wholes, const cw_build_info *listing)
{
    if (!listing || listing->kernel_count + listing->template_count == 0) {
        add_kernel_row(c, file, wholes, listing ? "(no kernels)" : "(the file)", true);
        return;
    }
    for (int k = 0; k < listing->kernel_count; k++)
        add_kernel_row(c, file, wholes, listing->kernels[k]->name, listing->kernel_count == 1);
    for (int k = 0; k < listing->template_count && !flag_value(c->session, FLAG_KERNEL); k++) {
        add_cell(&c->results, file->name);
        add_cell(&c->results, format_text(c->session, "%s<...>", listing->templates[k]->name));
        for (int t = 0; t < c->target_count; t++)
            add_cell(&c->results, "template");
        c->has_template = true;
    }
}

static bool check_file(checker *c, int index)
{
    source file = open_source(c->session, c->session->operands[index]);
    cw_build **wholes = allocate(c->session, (size_t)c->target_count, sizeof *wholes);
    const cw_build *accepted = NULL;
    bool passes = true;
    for (int t = 0; t < c->target_count; t++) {
        show_progress(c, index, &c->targets[t]);
        wholes[t] = try_target(c, &file, &c->targets[t], NULL);
        passes &= wholes[t] != NULL;
        accepted = accepted ? accepted : wholes[t];
    }
    cw_build *other = accepted ? NULL : list_kernels(c->session, &file);
    add_rows(c, &file, wholes, accepted || other ? cw_build_get_info(accepted ? accepted : other) : NULL);
    cw_build_release(other);
    for (int t = 0; t < c->target_count; t++)
        cw_build_release(wholes[t]);
    return passes;
}

int command_check(session *s)
{
    checker c = {.session = s, .shows_progress = isatty(STDERR_FILENO) && !s->reports_json};
    c.targets = chosen_targets(s, &c.target_count);
    c.results = new_table(s, 2 + c.target_count);
    add_cell(&c.results, "FILE");
    add_cell(&c.results, "KERNEL");
    for (int t = 0; t < c.target_count; t++)
        add_cell(&c.results, c.targets[t].label);

    int passed = 0;
    for (int i = 0; i < s->operand_count; i++)
        passed += check_file(&c, i);

    print_table(&c.results, 0);
    if (c.was_only_translated)
        printf("\n* translated but not compiled%s\n",
               flag_value(s, FLAG_NO_COMPILE) ? "" : ": 'crosswarp devices' says which compiler is absent");
    if (c.has_template)
        puts("\nA template is checked when --kernel names an instance, as in --kernel 'sum<float>'.");
    if (s->operand_count > 1)
        printf("\n%d of %d files build on every target.\n", passed, s->operand_count);
    return passed == s->operand_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
