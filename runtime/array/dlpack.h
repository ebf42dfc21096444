// The structs and constants of DLPack 1.0, as far as they are used.
#pragma once

#include <stdint.h>

enum { CW_DL_MAJOR = 1, CW_DL_MINOR = 0, CW_DL_READ_ONLY = 1 };
enum { CW_DL_INT = 0, CW_DL_UINT = 1, CW_DL_FLOAT = 2, CW_DL_BFLOAT = 4, CW_DL_COMPLEX = 5, CW_DL_BOOL = 6 };
enum {
    CW_DL_CPU = 1,
    CW_DL_CUDA = 2,
    CW_DL_CUDA_HOST = 3,
    CW_DL_OPENCL = 4,
    CW_DL_ROCM = 10,
    CW_DL_ROCM_HOST = 11,
    CW_DL_CUDA_MANAGED = 13,
};

typedef struct cw_dl_tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t ndim;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides; // in elements; NULL is C order
    uint64_t byte_offset;
} cw_dl_tensor;

struct DLManagedTensor {
    cw_dl_tensor dl_tensor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensor *self);
};

struct DLManagedTensorVersioned {
    uint32_t major, minor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    cw_dl_tensor dl_tensor;
};
