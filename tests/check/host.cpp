// Runs a file of claims on the host, to show that they are C++'s. The file comes by -include.
#include <cstdio>

void test(int *r);

int main()
{
    int r[64] = {};
    test(r);
    for (int i = 0; i < 2 + r[1]; i++)
        std::printf("%d ", r[i]);
}
