#pragma once

#include "runtime/array/array.h"
#include "runtime/base/file.h"

typedef struct cw_npy {
    cw_geometry geometry;
    cw_order order;
    bool is_big_endian;
    size_t start, size; // of the elements, within the file
} cw_npy;

bool cw_parse_npy(cw_bytes file, cw_npy *npy, cw_error **error);
