// Calls a kernel that the build has translated to C. The program does not link crosswarp.
#include <stdio.h>

#include "smooth.inc"

int main(void)
{
    enum { N = 5 };
    float x[N] = {0, 0, 8, 0, 0}, y[N] = {0};
    smooth(x, y, N, (cw_dim3){1, 1, 1}, (cw_dim3){N, 1, 1});
    for (int i = 0; i < N; i++)
        printf("%g\n", y[i]);
    return 0;
}
