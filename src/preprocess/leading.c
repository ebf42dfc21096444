// Keeps comments and blank lines in place when the token that they lead is dropped.
#include "src/preprocess/preprocess.h"
#include "src/preprocess/state.h"

#include <string.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

// The dropped token had a line to itself, and that line goes with it.
static void drop_last_line(cw_carried *carried, bool blank_line_follows)
{
    cw_text *text = &carried->text;
    while (text->length && is_blank(text->bytes[text->length - 1]))
        text->length--;
    if (text->length && text->bytes[text->length - 1] == '\n')
        text->length--;
    while (blank_line_follows && text->length && strchr(" \t\n", text->bytes[text->length - 1]))
        text->length--;
}

void cw_carry_leading(cw_arena *arena, cw_carried *carried, const cw_token *dropped)
{
    const char *next = dropped->leading, *end = next + dropped->leading_length;
    const char *visible = next;
    while (visible < end && is_blank(*visible))
        visible++;
    if (visible < end && *visible == '\n') {
        drop_last_line(carried, end - visible > 1 && visible[1] == '\n');
        next = visible;
    } else if (carried->text.length) {
        next = visible;
    }
    cw_append_bytes(arena, &carried->text, next, (size_t)(end - next));
    carried->follows_space |= dropped->flags & CW_FOLLOWS_SPACE;
    carried->is_pending = true;
}

void cw_attach_leading(cw_arena *arena, cw_carried *carried, cw_token *token)
{
    cw_carry_leading(arena, carried, token);
    token->leading = cw_copy(arena, carried->text.bytes, carried->text.length);
    token->leading_length = (int)carried->text.length;
    token->flags |= carried->follows_space ? CW_FOLLOWS_SPACE : 0;
    carried->text.length = 0;
    carried->is_pending = carried->follows_space = false;
}

void cw_take_leading(cw_token *token, const cw_token *from)
{
    const unsigned char spacing = CW_STARTS_FILE | CW_STARTS_LINE | CW_FOLLOWS_SPACE | CW_STARTS_MACRO_LINE;
    token->leading = from->leading;
    token->leading_length = from->leading_length;
    token->flags = (unsigned char)((token->flags & ~spacing) | (from->flags & spacing));
}

int cw_last_paragraph(const cw_token *token)
{
    const char *text = token->leading, *end = text + token->leading_length;
    const char *start = token->flags & CW_STARTS_FILE ? text : NULL;
    bool is_line_blank = false;
    for (const char *p = text; p < end; p++) {
        if (*p == '\n') {
            start = !start || is_line_blank ? p : start;
            is_line_blank = true;
        } else if (*p == '/') {
            const char *closer = p[1] == '*' ? "*/" : "\n";
            const char *found = memmem(p + 2, (size_t)(end - p - 2), closer, strlen(closer));
            p = !found ? end - 1 : found + (p[1] == '*' ? 1 : -1);
            is_line_blank = false;
        }
    }
    return start ? (int)(start - text) : 0;
}

int cw_indentation(const cw_token *token)
{
    int start = token->leading_length;
    while (start && is_blank(token->leading[start - 1]))
        start--;
    return start && token->leading[start - 1] == '\n' ? token->leading_length - start : -1;
}
