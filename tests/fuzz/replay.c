// Runs a fuzz target on the files that it is given, without libFuzzer.
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int count, char **paths)
{
    static uint8_t data[1 << 20];
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rb");
        if (!file) {
            perror(paths[i]);
            return 2;
        }
        size_t size = fread(data, 1, sizeof data, file);
        (void)fclose(file);
        LLVMFuzzerTestOneInput(data, size);
    }
    return 0;
}
