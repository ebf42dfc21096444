// Objects are built in place, and destroyed in reverse order on every way out.
#include "log.cuh"

struct Noisy {
    Log log;
    int id;
    const Noisy *built_at;
    __device__ Noisy(Log log, int id) : log(log), id(id), built_at(this) { log(id); }
    __device__ Noisy(const Noisy &other) : Noisy(other.log, other.id + 100) {}
    __device__ Noisy(Noisy &&other) : Noisy(other.log, other.id + 200) { other.id = 99; }
    __device__ Noisy &operator=(const Noisy &other) { log(1000 + other.id); return *this; }
    __device__ ~Noisy() { log(built_at == this ? -id : 9999); }
    __device__ explicit operator bool() const { return id % 4; }
};

struct Owner : Noisy {
    Noisy member, pair[2];
    __device__ Owner(Log log) : Noisy(log, 20), member(log, 21), pair{{log, 22}, {log, 23}} {}
    __device__ ~Owner() { if (log(id)) return; log(-999); }
};
struct Aggregate { Noisy first; int between; Noisy second; };
struct Holder { const Noisy &held; };

__device__ Noisy made(Log log, int id) { return Noisy(log, id); }
__device__ Noisy named(Log log, int id) { Noisy result(log, id); result.id++; return result; }
__device__ Noisy moved(Noisy given) { return given; }
__device__ int read(const Noisy &a, const Noisy &b) { return a.log(a.id + b.id); }

__device__ int leave(Log log, int how)
{
    Noisy outer(log, 30);
    for (int i = 0; i < 2; i++) {
        Noisy inner(log, 31);
        switch (how) {
        case 0: { Noisy deepest(log, 32); continue; }
        case 1: { Noisy deepest(log, 33); break; }
        case 2: { Noisy deepest(log, 34); goto out; }
        case 3: return read(inner, Noisy(log, 35));
        }
        if (how == 1) break;
    }
    log(36);
out:
    return outer.id;
}

__global__ void test(long long *words, int one)
{
    Log log{words};
    Noisy(log, 1);
    log(read(Noisy(log, 2), made(log, 3)));
    {
        const Noisy &extended = made(log, 4);
        const int &part = made(log, 5).id;
        Holder holder{Noisy(log, 6)};
        Noisy &&chosen = one ? made(log, 7) : made(log, 8);
        log.all(extended.id, part, holder.held.id, chosen.id);
    }
    {
        Noisy a = named(log, 9), b = moved(a), c = static_cast<Noisy &&>(b);
        a = c;
        auto lambda = [a, &c] { return a.id + c.id; };
        log(lambda());
    }
    {
        Owner owner(log);
        Owner copy = owner;
        copy = owner;
        Aggregate aggregate{{log, 24}, log(25), made(log, 26)};
        auto [first, between, second] = aggregate;
        log.all(first.id, between, second.id);
    }
    for (int how = 0; how < 5; how++)
        log(leave(log, how));
    int count = 40;
    while (Noisy condition{log, ++count})
        if (count == 42) continue;
    for (Noisy start(log, 50); made(log, ++count); made(log, 51))
        Noisy body(log, 52);
    do count++; while (made(log, count));
    log(one && made(log, 60) && made(log, 61));
    if (Noisy first(log, 70); !first) log(0); else log(first.id);
again:
    Noisy repeated(log, 80);
    if (one--) goto again;
}
