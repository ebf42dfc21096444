// Times a file's translation beside a bare tree-sitter parse of the same text, in one process.
//
//     translation FILE ROUNDS TARGET...
//
// Prints "parse SECONDS", then "TARGET SECONDS" for each: the least of the rounds, which are interleaved.
#include "emit/translation.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_crosswarp(void);

enum { MOST_TARGETS = 8, LONGEST_FILE = 16 << 20 };

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool parse(const cw_request *request)
{
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_crosswarp());
    TSTree *tree = ts_parser_parse_string(parser, NULL, request->source, (uint32_t)request->source_length);
    bool is_clean = !ts_node_has_error(ts_tree_root_node(tree));
    ts_tree_delete(tree);
    ts_parser_delete(parser);
    return is_clean;
}

static bool translate(cw_request request, const char *target)
{
    request.profile = cw_default_profile(cw_find_target(NULL, target), NULL);
    cw_translation *translation = cw_translate(&request);
    bool succeeded = translation && translation->succeeded;
    cw_translation_free(translation);
    return succeeded;
}

int main(int count, char **words)
{
    static char text[LONGEST_FILE];
    FILE *file = count >= 4 && count <= 3 + MOST_TARGETS ? fopen(words[1], "rb") : NULL;
    if (!file)
        return 2;
    cw_request request = {
        .path = words[1], .source = text, .source_length = fread(text, 1, sizeof text, file)};
    (void)fclose(file);

    const char *names[1 + MOST_TARGETS] = {"parse"};
    double least[1 + MOST_TARGETS] = {0};
    int job_count = count - 2;
    for (int i = 1; i < job_count; i++)
        names[i] = words[2 + i];
    for (long round = 0, rounds = strtol(words[2], NULL, 10); round < rounds; round++) {
        for (int i = 0; i < job_count; i++) {
            double start = processor_seconds();
            if (!(i == 0 ? parse(&request) : translate(request, names[i]))) {
                (void)fprintf(stderr, "%s failed\n", names[i]);
                return 1;
            }
            double seconds = processor_seconds() - start;
            least[i] = round == 0 || seconds < least[i] ? seconds : least[i];
        }
    }
    for (int i = 0; i < job_count; i++)
        printf("%s %.9f\n", names[i], least[i]);
    return 0;
}
