// A class cannot declare a member of another.
// refused: cuda 4 another scope
struct Other { int kept; };
struct Holder { int Other::added; };
__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    r[0] = sizeof(Holder) + sizeof(Other);
}
