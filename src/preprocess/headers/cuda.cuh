#define CUDA_VERSION 13000
#define __cuda_cuda_h__
#define CUDAAPI
