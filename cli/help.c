#include "cli/help.h"

#include <string.h>

enum { FLAG_COLUMN = 28 };

static const char purpose[] = "translate CUDA kernels to CUDA, HIP, OpenCL and C, and run them";

static const char *const variables[][2] = {
    {"CROSSWARP_DEVICE", "the device to use when --device is not given"},
    {"CROSSWARP_CACHE_DIR", "where compiled kernels are kept"},
    {"CROSSWARP_CACHE_SIZE", "the cache's bound, in bytes or with K, M or G"},
    {"CROSSWARP_DUMP", "a folder in which to save all that is compiled"},
    {"CROSSWARP_CPU_SUB_GROUPS", "if it is not empty, OpenCL uses sub-groups on a CPU too"},
    {"CC", "the C compiler of the cpu and parallel devices"},
    {"NO_COLOR", "if it is not empty, messages have no colour"},
};

static const char *flag_heading(session *s, const flag *f)
{
    const char *names = f->other_name ? join_text(s, f->name, f->other_name) : f->name;
    return f->value ? format_text(s, "%s %s", names, f->value) : names;
}

void print_help(FILE *stream, const command *commands, int count)
{
    fprintf(stream, "crosswarp: %s\n\nusage: crosswarp COMMAND [ARGUMENT]...\n\n", purpose);
    for (int i = 0; i < count; i++)
        fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n"
          "  crosswarp COMMAND --help   a command's options, with examples\n"
          "  crosswarp --version        the version\n"
          "  crosswarp --man            the manual page, in roff\n"
          "\n"
          "example:\n"
          "  crosswarp emit saxpy.cu --target opencl\n"
          "\n"
          "The exit status is 0 for success, 1 if the input was refused or the run failed, and 2 for wrong\n"
          "usage.\n",
          stream);
}

void print_command_help(session *s, const command *c)
{
    printf("crosswarp %s: %s\n\nusage: crosswarp %s %s\n\n%s\n\noptions:\n", c->name, c->summary, c->name,
           c->synopsis, c->details);
    for (const flag *f = flags; f < flags + FLAG_COUNT; f++) {
        if (!(f->commands & c->bit))
            continue;
        const char *heading = flag_heading(s, f);
        if (strlen(heading) > FLAG_COLUMN)
            printf("  %s\n  %*s %s\n", heading, FLAG_COLUMN, "", f->help);
        else
            printf("  %-*s %s\n", FLAG_COLUMN, heading, f->help);
    }
    int count;
    char **examples = split_text(s, c->examples, "\n", &count);
    printf("\nexample%s:\n", count > 1 ? "s" : "");
    for (int i = 0; i < count; i++)
        printf("  %s\n", examples[i]);
}

static void print_roff(const char *request, const char *text)
{
    printf("%s\\&", request);
    for (; *text; text++) {
        switch (*text) {
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '~': fputs("\\(ti", stdout); break;
        case '\n': fputs("\n\\&", stdout); break;
        default: putchar(*text);
        }
    }
    putchar('\n');
}

static void print_roff_item(const char *heading, const char *text)
{
    print_roff(".TP\n.B ", heading);
    print_roff("", text);
}

void print_manual(session *s, const command *commands, int count)
{
    printf(".TH CROSSWARP 1 \"\" \"crosswarp %s\"\n.SH NAME\ncrosswarp \\- %s\n", cw_version(), purpose);
    puts(".SH SYNOPSIS\n.B crosswarp\n.I COMMAND\n.RI [ ARGUMENT ]...\n.SH COMMANDS");
    for (const command *c = commands; c < commands + count; c++) {
        print_roff(".SS ", format_text(s, "%s: %s", c->name, c->summary));
        print_roff(".B ", format_text(s, "crosswarp %s %s", c->name, c->synopsis));
        print_roff(".PP\n", c->details);
        print_roff(".IP\n.EX\n", c->examples);
        puts(".EE");
    }
    puts(".SH OPTIONS");
    for (const flag *f = flags; f < flags + FLAG_COUNT; f++) {
        const char *takers = NULL;
        for (const command *c = commands; c < commands + count; c++)
            if (f->commands & c->bit)
                takers = join_text(s, takers, c->name);
        print_roff_item(flag_heading(s, f), format_text(s, "%s (%s)", f->help, takers));
    }
    puts(".SH ENVIRONMENT");
    for (int i = 0; i < COUNT(variables); i++)
        print_roff_item(variables[i][0], variables[i][1]);
    puts(".SH EXIT STATUS");
    print_roff_item("0", "success");
    print_roff_item("1", "the input was refused, or the run failed");
    print_roff_item("2", "wrong usage");
}
