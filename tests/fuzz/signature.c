// Fuzzes the signature of a generalised array function, such as (n),(n)->().
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const parameters[] = {
        "cw::array<const float, 1> a, cw::array<const float, 1> b, float &out",
        "cw::array<const int, 2> a, int b, cw::array<int, 1> out",
    };
    for (int i = 0; i < CW_COUNT(parameters) && size <= 500; i++) {
        char source[1000];
        int length = snprintf(source, sizeof source, "[[cw::guvectorize(\"%.*s\")]] void f(%s) {}\n",
                              (int)size, size ? (const char *)data : "", parameters[i]);
        translate_everywhere(
            (cw_request){.path = "input.cu", .source = source, .source_length = (size_t)length});
    }
    return 0;
}
