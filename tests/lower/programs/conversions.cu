// Casts that C makes by itself are left out, and all others stay.
#include <cfloat>
#include <climits>
#include <cstdint>

#include "log.cuh"

#define NEGATIVE -5
#define SUM 2 + 3
#define NESTED (NEGATIVE * 2u)
#define THIRD (1.0f / 3)
enum Plain { FIRST, LAST = 9 };
enum Unsigned : unsigned { LARGE = 0x80000000, SMALL = 1 };
constexpr unsigned char BYTE = 200;
constexpr long LOWEST = LONG_MIN;

template <unsigned N, char C, long L> __device__ long arguments(int v) { return (v < N) + (C << 1) + (L << 40) + (N - 2) / 2; }

__global__ void test(long long *words, int one)
{
    Log log{words};
    int minus = -one;
    unsigned char byte = 255 * one;
    log.all(minus < 1u, minus < 1l, minus / 2u, (long)(unsigned)minus, (unsigned long)minus >> 60, byte + byte, ~byte);
    log.all((char)(byte + 2) + 1, (short)(unsigned char)minus, (bool)(char)(256 * one), (bool)(256 * one), -(unsigned)one);
    log.all(threadIdx.x - 1, (long)(threadIdx.x - 1), threadIdx.x - 1 > 5, blockDim.x * minus, (blockIdx.x - 1) / 2);
    log.all((int)threadIdx.x - 1, threadIdx.x < minus, blockDim.x * blockIdx.x + threadIdx.x - 1l, threadIdx.x + minus + 1ul);
    log.all(- -one, -NEGATIVE, SUM * 2, NESTED, THIRD * 3e6, 1 - (one - 1), 8 / (one * 2), !one == 2, one & 3 == 3);
    log.all(FIRST - 1, SMALL - 2, LARGE >> 1, Plain(one) - 2, LAST > minus, BYTE * BYTE, LOWEST / 2, -2147483648, INT_MIN);
    log.all(0xffffffff + one, 4294967295 + one, 0b101, 1'000, 017, 'a', '\377', '\n', '\'', sizeof 'a', UINT_MAX + one);
    log.all(arguments<1, -3, 1>(minus), sizeof(one ? byte : byte), sizeof(one ? byte : 'a'), one ? -1 : 1u, sizeof(int) * minus);

    float large = 3e9f * one, half = 0.5f * one;
    log.all((int)large, (unsigned)-large, (int)-large, (long)(large * large * large), (unsigned)large, (int)-half, (bool)half);
    log.all(16777217 * one + 0.0f, 16777217 * one + 0.0, (float)(16777217 * one) == 16777216, 0.1f == 0.1, FLT_MAX > 1e38);
    int i = 7;
    i *= 1.5f;
    i -= half;
    byte >>= 1;
    byte += minus * 300;
    short narrow = minus;
    narrow /= 2u;
    bool flag = one;
    flag += 2;
    flag ^= one;
    int64_t wide = 1;
    wide <<= 40;
    wide += threadIdx.x - 1;
    i += threadIdx.x - 3;
    log.all(i, byte, narrow, flag, wide, half ? 1 : 2, !half, min(byte, 'a'), max(minus, 1u), abs(minus) - 2);

    const char *text = "a\0" "1\x7f??/\"\\";
    char copy[12] = "ab";
    for (int k = 0; k < 10; k++) log(text[k] + copy[k]);
    int row[3] = {4, 5, 6}, *middle = row + 1;
    log.all(middle[minus], minus[middle], *(middle - 1u), middle + minus == row, (middle - row) * minus);
    switch (wide >> 8) { case 1l << 32: log(1); break; case (1l << 32) + 16777215: log(2); break; default: log(3); }
    switch (byte) { case -173: log(4); case 83: int late; late = 5; log(late); }
}
