namespace n {}
struct A { int ::x; };
struct B { int n::x; };
struct C { friend int ::x, f() {} };
__global__ void test(int *r) { r[0] = sizeof(A) + sizeof(B) + sizeof(C); }
