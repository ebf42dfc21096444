// Entries are renamed into place, so readers and writers need no lock. A hit renews an entry's time, and the
// oldest go when the cache is too large.
#include "runtime/cache/cache.h"

#include "src/base/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SUFFIX ".cwb"

enum { KEY_DIGITS = 32, NAME_SIZE = 64, ABANDONED_SECONDS = 3600 };

typedef struct path {
    char text[PATH_MAX];
} path;

typedef struct cached_file {
    char name[NAME_SIZE];
    int64_t bytes;
    struct timespec used;
    bool is_partial;
} cached_file;

typedef struct listing {
    cw_arena arena;
    DIR *directory; // NULL if there is none yet
    CW_LIST(cached_file) files;
    int64_t bytes;
} listing;

static bool find_directory(const cw_options *options, path *directory)
{
    const char *chosen =
        options->cache_directory ? options->cache_directory : cw_environment("CROSSWARP_CACHE_DIR");
    const char *caches = cw_environment("XDG_CACHE_HOME"), *home = cw_environment("HOME");
    // The XDG specification has a relative path ignored.
    bool has_caches = caches && caches[0] == '/';
    const char *root = chosen ? chosen : has_caches ? caches : home;
    const char *rest = chosen ? "" : has_caches ? "/crosswarp" : "/.cache/crosswarp";
    return root && snprintf(directory->text, PATH_MAX, "%s%s", root, rest) < PATH_MAX - NAME_SIZE;
}

static path entry_path(path directory, cw_key key)
{
    snprintf(directory.text + strlen(directory.text), NAME_SIZE, "/%016" PRIx64 "%016" PRIx64 SUFFIX,
             key.words[0], key.words[1]);
    return directory;
}

static bool read_size_limit(int64_t *limit, cw_error **error)
{
    const char *text = cw_environment("CROSSWARP_CACHE_SIZE");
    *limit = 1 << 30;
    if (!text)
        return true;
    static const char units[] = "KkMmGg";
    char *end;
    long long number = strtoll(text, &end, 10);
    const char *unit = *end && !end[1] ? strchr(units, *end) : NULL;
    int shift = unit ? 10 * (1 + (int)(unit - units) / 2) : 0;
    if (end == text || (*end && !unit) || number < 0 || number > INT64_MAX >> shift)
        return cw_set_error(error, CW_ERROR_ARGUMENT,
                            "CROSSWARP_CACHE_SIZE is '%s'; give a size such as 500M", text);
    *limit = (int64_t)number << shift;
    return true;
}

// A limit that cannot be read is the default.
static int64_t size_limit(void)
{
    int64_t limit;
    cw_error *error = NULL;
    read_size_limit(&limit, &error);
    cw_error_free(error);
    return limit;
}

bool cw_uses_cache(const cw_options *options)
{
    path directory;
    return !options->settings[CW_SET_NO_CACHE] && size_limit() && find_directory(options, &directory);
}

static char *load_quietly(const char *name, size_t limit, size_t *size)
{
    cw_error *error = NULL;
    char *bytes = cw_load_file(name, limit, size, &error);
    cw_error_free(error);
    return bytes;
}

static bool is_unchanged(const cw_dependency *dependency)
{
    struct stat status;
    bool exists = stat(dependency->path, &status) == 0 && !S_ISDIR(status.st_mode);
    if (!exists || !dependency->exists)
        return exists == dependency->exists;
    size_t size;
    char *bytes =
        S_ISREG(status.st_mode) ? load_quietly(dependency->path, (size_t)CW_MAX_FILE_MIB << 20, &size) : NULL;
    bool is_same =
        bytes && memcmp(cw_hash(bytes, size).words, dependency->hash, sizeof dependency->hash) == 0;
    free(bytes);
    return is_same;
}

bool cw_has_same_headers(const cw_translation *translation, const cw_source *source)
{
    CW_EACH (dependency, translation->dependencies)
        if (!(source->is_on_disk && strcmp(dependency.path, source->name) == 0) && !is_unchanged(&dependency))
            return false;
    return true;
}

cw_build *cw_cache_fetch(const cw_options *options, cw_key key)
{
    path file;
    if (!find_directory(options, &file))
        return NULL;
    file = entry_path(file, key);
    // An entry holds code, so another user's is not run.
    struct stat status;
    if (stat(file.text, &status) != 0 || !S_ISREG(status.st_mode) ||
        (status.st_uid && status.st_uid != geteuid()))
        return NULL;
    size_t size;
    char *bytes = load_quietly(file.text, CW_MAX_STORED_BYTES, &size);
    cw_error *error = NULL;
    cw_build *build = bytes ? cw_decode_build((cw_bytes){bytes, size}, &key, &error) : NULL;
    cw_error_free(error);
    free(bytes);
    if (build)
        utimensat(AT_FDCWD, file.text, NULL, 0);
    return build;
}

static void list_files(cw_arena *arena, void *argument)
{
    listing *l = argument;
    for (const struct dirent *item; (item = readdir(l->directory));) {
        const char *name = item->d_name;
        cached_file file = {.is_partial =
                                strncmp(name, CW_TEMPORARY_PREFIX, strlen(CW_TEMPORARY_PREFIX)) == 0};
        bool is_entry =
            strspn(name, "0123456789abcdef") == KEY_DIGITS && strcmp(name + KEY_DIGITS, SUFFIX) == 0;
        struct stat status;
        if (!(is_entry || file.is_partial) || strlen(name) >= NAME_SIZE ||
            fstatat(dirfd(l->directory), name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode))
            continue;
        memcpy(file.name, name, strlen(name));
        file.bytes = status.st_size;
        file.used = status.st_mtim;
        l->bytes += file.bytes;
        CW_PUSH(arena, l->files, file);
    }
}

static bool open_listing(listing *l, const path *directory, cw_error **error)
{
    l->directory = opendir(directory->text);
    if (!l->directory)
        return errno == ENOENT || cw_set_file_error(error, "read", directory->text);
    return cw_in_arena(&l->arena, list_files, l, error);
}

static void close_listing(listing *l)
{
    if (l->directory)
        closedir(l->directory);
    cw_arena_free(&l->arena);
}

static bool remove_file(listing *l, const cached_file *file)
{
    l->bytes -= file->bytes;
    return unlinkat(dirfd(l->directory), file->name, 0) == 0 || errno == ENOENT;
}

static int compare_use(const void *a, const void *b)
{
    struct timespec x = ((const cached_file *)a)->used, y = ((const cached_file *)b)->used;
    return x.tv_sec != y.tv_sec ? (x.tv_sec > y.tv_sec) - (x.tv_sec < y.tv_sec)
                                : (int)(x.tv_nsec - y.tv_nsec);
}

static void trim(const path *directory, int64_t limit, cw_error **error)
{
    listing l = {0};
    if (open_listing(&l, directory, error) && l.files.count) {
        qsort(l.files.items, (size_t)l.files.count, sizeof *l.files.items, compare_use);
        time_t now = time(NULL);
        CW_EACH (file, l.files)
            if (l.bytes > limit || (file.is_partial && now - file.used.tv_sec > ABANDONED_SECONDS))
                remove_file(&l, &file);
    }
    close_listing(&l);
}

void cw_cache_store(const cw_options *options, cw_key key, const cw_build *build)
{
    path directory;
    cw_error *error = NULL;
    cw_arena arena = {0};
    cw_bytes bytes;
    int64_t limit = size_limit();
    if (find_directory(options, &directory) && cw_encode_build(build, key, &arena, &bytes, &error) &&
        (int64_t)bytes.size <= limit && cw_make_directories(directory.text, &error)) {
        path file = entry_path(directory, key);
        // What is there was refused, and may be a link or a pipe, which must not be written through.
        unlink(file.text);
        if (cw_store_file(file.text, &bytes, 1, &error))
            trim(&directory, limit, &error);
    }
    cw_arena_free(&arena);
    cw_error_free(error);
}

static bool need_directory(const cw_options *options, path *directory, cw_error **error)
{
    return find_directory(cw_options_or_defaults(options), directory) ||
           cw_set_error(error, CW_ERROR_FILE,
                        "there is no cache directory; CROSSWARP_CACHE_DIR can name one");
}

cw_cache_info *cw_cache_survey(const cw_options *options, cw_error **error)
{
    CW_ENTER(error, NULL);
    struct {
        cw_cache_info info;
        path directory;
    } *survey = cw_allocate(sizeof *survey, error);
    listing l = {0};
    if (survey && need_directory(options, &survey->directory, error) &&
        read_size_limit(&survey->info.max_bytes, error) && open_listing(&l, &survey->directory, error)) {
        survey->info.directory = survey->directory.text;
        survey->info.bytes = l.bytes;
        CW_EACH (file, l.files)
            survey->info.entry_count += !file.is_partial;
    }
    close_listing(&l);
    if (!*error)
        return &survey->info;
    free(survey);
    return NULL;
}

void cw_cache_info_free(cw_cache_info *info)
{
    free(info);
}

bool cw_cache_clear(const cw_options *options, cw_error **error)
{
    CW_ENTER(error, false);
    path directory;
    listing l = {0};
    if (need_directory(options, &directory, error) && open_listing(&l, &directory, error))
        CW_EACH (file, l.files)
            if (!remove_file(&l, &file))
                cw_set_file_error(error, "clear", directory.text);
    close_listing(&l);
    return !*error;
}
