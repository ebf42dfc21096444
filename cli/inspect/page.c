// The report as one HTML page. The page's script draws it, and sets all of the user's text as text.

#include <string.h>

#include "cli/inspect/inspect.h"
#include "cli/json.h"

extern const char page_head[], page_tail[]; // what goes before and after the report; see embed.py

const char *make_page(session *s, json_t *report)
{
    // Only a '<' can end the script element that holds the report.
    static const char escape[] = "\\u003c";
    const char *json = dump_json(s, json_incref(report), JSON_COMPACT);
    size_t size = strlen(page_head) + strlen(page_tail) + 1;
    for (const char *c = json; *c; c++)
        size += *c == '<' ? strlen(escape) : 1;

    char *page = allocate(s, size, 1), *end = stpcpy(page, page_head);
    for (const char *c = json; *c; c++) {
        if (*c == '<')
            end = stpcpy(end, escape);
        else
            *end++ = *c;
    }
    stpcpy(end, page_tail);
    return page;
}
