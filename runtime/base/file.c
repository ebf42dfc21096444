#include "runtime/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A pipe has no size, so the buffer grows until a read leaves room in it.
static char *read_all(int file, const char *path, size_t limit, size_t *size, cw_error **error)
{
    struct stat status;
    size_t expected = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    size_t room = 0;
    char *bytes = NULL;
    for (*size = 0; !*error;) {
        if (expected > limit || *size > limit) {
            cw_set_error(error, CW_ERROR_FILE, "'%s' is too large: the limit is %zu MiB", path, limit >> 20);
        } else if (*size == room) {
            room = room ? 2 * room : expected + 4096;
            char *larger = realloc(bytes, room);
            if (larger)
                bytes = larger;
            else
                cw_set_memory_error(error);
        } else {
            ssize_t count = read(file, bytes + *size, room - *size);
            if (count == 0) {
                bytes[*size] = 0;
                return bytes;
            }
            if (count > 0)
                *size += (size_t)count;
            else if (errno != EINTR)
                cw_set_file_error(error, "read", path);
        }
    }
    free(bytes);
    return NULL;
}

char *cw_load_file(const char *path, size_t limit, size_t *size, cw_error **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0) {
        cw_set_file_error(error, "read", path);
        return NULL;
    }
    char *bytes = read_all(file, path, limit, size, error);
    close(file);
    return bytes;
}

bool cw_write_all(int file, const void *data, size_t size)
{
    for (const char *next = data, *end = next + size; next < end;) {
        ssize_t count = write(file, next, (size_t)(end - next));
        if (count < 0 && errno != EINTR)
            return false;
        next += count < 0 ? 0 : count;
    }
    return true;
}

// On failure, errno says why.
static bool write_and_close(int file, const cw_bytes *pieces, int count)
{
    bool is_written = file >= 0;
    for (int i = 0; is_written && i < count; i++)
        is_written = !pieces[i].size || cw_write_all(file, pieces[i].data, pieces[i].size);
    return file >= 0 && close(file) == 0 && is_written;
}

// Unlike mkstemp, it leaves the permissions to the umask.
static int create_beside(const char *path, char temporary[PATH_MAX])
{
    static atomic_uint serial;
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0, file;
    do {
        if (snprintf(temporary, PATH_MAX, "%.*s" CW_TEMPORARY_PREFIX "%d-%u", folder_length, path,
                     (int)getpid(), serial++) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST);
    return file;
}

bool cw_store_file(const char *path, const cw_bytes *pieces, int count, cw_error **error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    // Renaming would replace a pipe or a device, rather than write to it; likewise a link.
    if (exists && !S_ISREG(old.st_mode))
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY), pieces, count) ||
               cw_set_file_error(error, "write", path);
    char resolved[PATH_MAX], temporary[PATH_MAX];
    const char *destination = exists && realpath(path, resolved) ? resolved : path;
    int file = create_beside(destination, temporary);
    if (file < 0)
        return cw_set_file_error(error, "write", path);
    if (exists)
        (void)fchmod(file, old.st_mode & 0777);
    if (write_and_close(file, pieces, count) && rename(temporary, destination) == 0)
        return true;
    cw_set_file_error(error, "write", path);
    unlink(temporary);
    return false;
}

bool cw_make_directories(const char *path, cw_error **error)
{
    char prefix[PATH_MAX];
    if (strlen(path) >= sizeof prefix) {
        errno = ENAMETOOLONG;
        return cw_set_file_error(error, "create", path);
    }
    for (const char *end = path; *end;) {
        end += strspn(end, "/");
        end += strcspn(end, "/");
        snprintf(prefix, sizeof prefix, "%.*s", (int)(end - path), path);
        if (access(prefix, F_OK) != 0 && mkdir(prefix, 0700) != 0 && errno != EEXIST)
            return cw_set_file_error(error, "create", prefix);
    }
    return true;
}

const char *cw_environment(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}
