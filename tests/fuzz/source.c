// Fuzzes the whole translation. A first line such as `//@sum<float>` asks for that kernel.
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const cw_named_text header = {"header.h", "#pragma once\n#define TWICE(x) ((x) + (x))\n"};
    static const char mark[3] = {'/', '/', '@'};
    char name[256] = "";
    const char *kernel = name;
    const uint8_t *end = size ? memchr(data, '\n', size < sizeof name ? size : sizeof name) : NULL;
    if (end && end - data > (ptrdiff_t)sizeof mark && memcmp(data, mark, sizeof mark) == 0)
        memcpy(name, data + sizeof mark, (size_t)(end - data) - sizeof mark);
    translate_everywhere((cw_request){.path = "input.cu",
                                      .source = size ? (const char *)data : "",
                                      .source_length = size,
                                      .headers = &header,
                                      .header_count = 1,
                                      .kernels = &kernel,
                                      .kernel_count = name[0] != 0});
    return 0;
}
