// Mutates source by words and lines. Changing bytes seldom gets past the checker, and so leaves the emitters
// untried.
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

// A word or an operator may be replaced by another of its row.
static const char *const kindred[] = {
    "int bool char short long unsigned float double auto void size_t uint8_t float3 int4 __half const dim3",
    "0 1 2 31 32 64 -1 0.5f 1e999 0u 2147483647 4294967296 0xffffffffffffffff 'a' \"a\" true nullptr {}",
    "+ - * / % & | ^ << >> && || < > == != <= , = += <<= ++ -- ! ~ . -> :: ...",
    "struct union class enum namespace typedef using template typename",
    "__device__ __global__ __shared__ __constant__ __host__ static extern constexpr const volatile inline",
    "if while switch for sizeof decltype return break continue else do",
};

static const char *const statements[] = {
    "__syncthreads();\n",
    "__syncwarp();\n",
    "return;\n",
    "break;\n",
    "continue;\n",
    "goto out;\n",
    "out:;\n",
    "if (threadIdx.x)\n",
    "if (blockIdx.x)\n",
    "while (threadIdx.x < 3)\n",
    "for (;;)\n",
    "else\n",
    "case 7:\n",
    "switch (threadIdx.x)\n",
    "#pragma unroll\n",
    "static\n",
    "__shared__\n",
    "constexpr\n",
    "return\n",
    "template <class T>\n",
};

typedef struct span {
    const char *start;
    size_t length;
} span;

static size_t below(unsigned *seed, size_t count)
{
    return (size_t)rand_r(seed) % count;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_in_operator(char c)
{
    return c && strchr("+-*/%&|^<>=!~.:", c);
}

static bool is_in_line(char c)
{
    return c != '\n';
}

static bool is_in_item(char c)
{
    return c != ' ';
}

static bool is_in_operand(char c)
{
    return !strchr("(){}[],;=\n", c);
}

// Some longest stretch of characters that belong.
static span pick(unsigned *seed, span text, bool (*belongs)(char))
{
    size_t first = below(seed, text.length);
    while (first < text.length && !belongs(text.start[first]))
        first++;
    size_t end = first;
    while (first > 0 && belongs(text.start[first - 1]))
        first--;
    while (end < text.length && belongs(text.start[end]))
        end++;
    return (span){text.start + first, end - first};
}

static span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static bool holds_item(const char *row, span item)
{
    for (size_t length = 0; *row; row += length + (row[length] == ' ')) {
        length = strcspn(row, " ");
        if (length == item.length && memcmp(row, item.start, length) == 0)
            return true;
    }
    return false;
}

static span pick_kindred(unsigned *seed, span old)
{
    span row = span_of(kindred[below(seed, CW_COUNT(kindred))]);
    for (int i = CW_COUNT(kindred) - 1; i >= 0; i--)
        if (holds_item(kindred[i], old))
            row = span_of(kindred[i]);
    return pick(seed, row, is_in_item);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    if (!size)
        return LLVMFuzzerMutate(data, size, room);
    span text = {(const char *)data, size}, old = pick(&seed, text, is_in_line), new = {"", 0};
    switch (below(&seed, 9)) {
    case 0: break;
    case 1: new = pick(&seed, text, is_in_line), old.length = 0; break;
    case 2: new = span_of(statements[below(&seed, CW_COUNT(statements))]), old.length = 0; break;
    case 3: old = pick(&seed, text, is_in_word), new = pick(&seed, text, is_in_word); break;
    case 4: old = pick(&seed, text, is_in_operand), new = pick(&seed, text, is_in_operand); break;
    case 5:
    case 6: old = pick(&seed, text, is_in_word), new = pick_kindred(&seed, old); break;
    case 7: old = pick(&seed, text, is_in_operator), new = pick_kindred(&seed, old); break;
    default: return LLVMFuzzerMutate(data, size, room);
    }
    char copy[512];
    size_t offset = (size_t)(old.start - text.start), new_size = size - old.length + new.length;
    if (new_size > room || new.length > sizeof copy)
        return LLVMFuzzerMutate(data, size, room);
    memcpy(copy, new.start, new.length);
    memmove(data + offset + new.length, data + offset + old.length, size - offset - old.length);
    memcpy(data + offset, copy, new.length);
    return new_size;
}
