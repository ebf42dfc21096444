// usage: mutate FILE...
//
// Gives the fuzz target each file with one byte changed, and cut short, at every place.
#include "runtime/base/file.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int count, char **paths)
{
    unsigned seed = 1;
    for (int i = 1; i < count; i++) {
        size_t size;
        uint8_t *bytes = (uint8_t *)cw_load_file(paths[i], 1 << 20, &size, &(cw_error *){NULL});
        if (!bytes)
            return EXIT_FAILURE;
        for (size_t place = 0; place < size; place++) {
            // A copy of the exact size lets the sanitizer see a read past the end.
            uint8_t old = bytes[place], *part = memcpy(malloc(place + 1), bytes, place + 1);
            LLVMFuzzerTestOneInput(part, place + 1);
            free(part);
            bytes[place] = (uint8_t)(place % 2 ? old + 1 : rand_r(&seed));
            LLVMFuzzerTestOneInput(bytes, size);
            bytes[place] = old;
        }
        free(bytes);
    }
}
