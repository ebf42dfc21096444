// The command `inspect`. It gathers one report, whose format docs/inspect.md gives.

#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/flags.h"
#include "cli/inspect/inspect.h"
#include "cli/json.h"
#include "cli/report.h"
#include "cli/source.h"

typedef struct inspector {
    session *session;
    source file;
    bool wants_texts; // the sources and the assembly, which the table does not show
    int built_count;
} inspector;

// Loads the headers to which an output line or a change refers.
static void load_sources(inspector *in, const cw_build_info *build)
{
    source_lines(in->session, &in->file, build, in->file.name);
    for (int i = 0; i < build->line_count + build->change_count; i++) {
        const cw_location *at =
            i < build->line_count ? &build->lines[i] : &build->changes[i - build->line_count]->location;
        if (at->file)
            source_lines(in->session, &in->file, build, at->file);
    }
}

static json_t *describe_build(inspector *in, const cw_build_info *build)
{
    in->built_count++;
    report_warnings(in->session, build);
    protect_sources(in->session, build);
    if (in->wants_texts)
        load_sources(in, build);
    return build_json(build);
}

static json_t *describe_refusal(session *s, const target *t)
{
    report_error(s, s->error);
    json_t *diagnostics = json_array();
    const cw_diagnostic_info *d;
    for (int i = 0; (d = cw_error_diagnostic(s->error, i)); i++)
        json_array_append_new(diagnostics, diagnostic_json(d));
    if (!json_array_size(diagnostics))
        json_array_append_new(diagnostics,
                              diagnostic_json(&(cw_diagnostic_info){.text = cw_error_message(s->error)}));
    clear_error(s);
    return json_pack("{so so so}", "target", text_json(t->info->name), "arch",
                     text_json(t->arch ? t->arch : t->info->default_arch), "diagnostics", diagnostics);
}

static json_t *describe_target(inspector *in, const target *t)
{
    session *s = in->session;
    cw_options *options = make_options(s, t);
    add_chosen_kernels(s, options);
    cw_options_set(options, CW_SET_ASSEMBLY, in->wants_texts, &s->error);
    cw_build *build = build_as_far_as_possible(s, &in->file, options);
    cw_options_free(options);
    if (cw_error_status(s->error) == CW_ERROR_ARGUMENT)
        stop_on_usage_error(s);

    json_t *entry = json_pack("{ss sb}", "language", t->info->language, "refused", !build);
    json_object_update_new(entry,
                           build ? describe_build(in, cw_build_get_info(build)) : describe_refusal(s, t));
    cw_build_release(build);
    return entry;
}

static json_t *sources_json(session *s)
{
    json_t *sources = json_array(), *lines;
    const char *name;
    json_object_foreach (s->texts, name, lines)
        json_array_append_new(sources, json_pack("{so sO}", "file", text_json(name), "lines", lines));
    return sources;
}

int command_inspect(session *s)
{
    const char *page = flag_value(s, FLAG_HTML);
    bool wants_json = flag_value(s, FLAG_JSON);
    if (page && wants_json)
        fail_usage(s, "give --json or --html, not both");
    int count;
    const target *targets = chosen_targets(s, &count);
    inspector in = {.session = s, .file = open_source(s, s->operands[0]), .wants_texts = page || wants_json};

    json_t *entries = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(entries, describe_target(&in, &targets[i]));
    json_t *report =
        json_pack("{si ss so so so}", "version", JSON_FORMAT_VERSION, "crosswarp", cw_version(), "file",
                  text_json(in.file.name), "targets", entries, "sources", sources_json(s));

    // What some targets refuse is part of the answer; if all do, there is nothing to show.
    if (in.built_count && page) {
        output out = text_output(page, make_page(s, report));
        write_outputs(s, &out, 1);
    } else if (in.built_count && wants_json) {
        fputs(dump_json(s, json_incref(report), JSON_INDENT(2)), stdout);
    } else if (in.built_count) {
        print_summary(s, report);
    }
    json_decref(report);
    return in.built_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
