// Fuzzes the reader of .npy files.
#include "runtime/array/npy.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cw_npy npy;
    cw_error *error = NULL;
    bool is_read = cw_parse_npy((cw_bytes){data, size}, &npy, &error);
    insist(is_read == !error, "there must be either a result or an error");
    insist(!is_read || (npy.start <= size && npy.size <= size - npy.start),
           "the elements lie outside the file");
    cw_error_free(error);
    return 0;
}
