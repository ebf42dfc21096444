#include "cli/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Above the library's limit on a source, which therefore has the say. This one ends an endless stream.
enum { LARGEST_TEXT = 128 << 20 };

const char *read_text(session *s, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    if (!file)
        fail(s, "cannot read %s: %s", name, strerror(errno));

    size_t length = 0, capacity = 1 << 16;
    char *text = allocate(s, capacity + 1, 1);
    while ((length += fread(text + length, 1, capacity - length, file)) == capacity) {
        if (capacity >= LARGEST_TEXT)
            fail(s, "%s is larger than the limit of %d MiB", name, LARGEST_TEXT >> 20);
        capacity *= 2;
        text = memcpy(allocate(s, capacity + 1, 1), text, length);
    }
    if (ferror(file))
        fail(s, "cannot read %s: %s", name, strerror(errno));
    if (strlen(text) != length)
        fail(s, "%s is not text: it holds a zero byte", name);
    if (!is_stdin)
        fclose(file);
    return text;
}

void protect_file(session *s, const char *input, const char *path)
{
    struct stat read, written;
    bool is_read = (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0;
    if (!is_read || !S_ISREG(read.st_mode) || stat(path, &written) != 0)
        return;
    if (read.st_dev == written.st_dev && read.st_ino == written.st_ino)
        fail_usage(s, "writing %s would overwrite the source", path);
}

void protect_sources(session *s, const cw_build_info *build, const char *path)
{
    protect_file(s, s->operands[0], path);
    for (int i = 0; i < build->file_count; i++)
        protect_file(s, build->files[i], path);
}

output text_output(const char *path, const char *text)
{
    return (output){path, text, strlen(text)};
}

// An output on its way. `draft` is NULL for a stream, such as a pipe or /dev/null, which cannot be replaced.
typedef struct staged {
    const char *destination;
    char *draft;
} staged;

static bool write_and_close(FILE *file, const output *out)
{
    if (!file)
        return false;
    bool is_written = fwrite(out->bytes, 1, out->size, file) == out->size;
    return fclose(file) == 0 && is_written;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool stage(session *s, const output *out, staged *place)
{
    if (strcmp(out->path, "-") == 0)
        return fwrite(out->bytes, 1, out->size, stdout) == out->size;
    struct stat old;
    bool exists = stat(out->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_and_close(fopen(out->path, "wb"), out);

    // A symbolic link keeps pointing at the result.
    place->destination = exists ? realpath(out->path, allocate(s, PATH_MAX, 1)) : out->path;
    if (!place->destination)
        return false;
    char *draft = format_text(s, "%s.XXXXXX", place->destination);
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return false;
    place->draft = draft;
    fchmod(descriptor, exists ? old.st_mode & 0777 : new_file_mode());
    return write_and_close(fdopen(descriptor, "wb"), out);
}

static _Noreturn void abandon(session *s, const char *path, const staged *places, int count)
{
    const char *reason = strerror(errno);
    for (int i = 0; i < count; i++)
        if (places[i].draft)
            unlink(places[i].draft);
    fail(s, "cannot write %s: %s", path, reason);
}

void write_outputs(session *s, const output *outputs, int count)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            if (strcmp(outputs[i].path, outputs[j].path) == 0 && strcmp(outputs[i].path, "/dev/null") != 0)
                fail_usage(s, "two outputs would be written to %s", outputs[i].path);

    staged *places = allocate(s, (size_t)count, sizeof *places);
    for (int i = 0; i < count; i++)
        if (!stage(s, &outputs[i], &places[i]))
            abandon(s, outputs[i].path, places, count);
    for (int i = 0; i < count; i++)
        if (places[i].draft && rename(places[i].draft, places[i].destination) != 0)
            abandon(s, outputs[i].path, places, count);
}
