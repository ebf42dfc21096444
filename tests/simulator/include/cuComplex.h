// The toolkit's header, in the form that it has for host code.
#pragma once

#undef __CUDACC__
#include_next <cuComplex.h>
#define __CUDACC__
