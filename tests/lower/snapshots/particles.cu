#define GRAVITY 9.81f // downwards
constexpr int STEPS = 4;

enum class Wall : char { None, Floor };

struct Vec2 {
    float x, y;

    __device__ Vec2(float x, float y) : x(x), y(y) {}
    __device__ Vec2 operator*(float scale) const { return {x * scale, y * scale}; }
    __device__ void operator+=(const Vec2 &other)
    {
        x += other.x;
        y += other.y;
    }
};

struct Particle {
    Vec2 position, velocity;
    bool is_alive; // the others are skipped
};

template <Wall W> __device__ void bounce(Particle &p)
{
    if (W == Wall::Floor && p.position.y < 0)
        p.velocity.y = fabsf(p.velocity.y);
}

// Moves each particle, and counts those in each column.
__global__ void advance(Particle *particles, int *columns, int n, float step)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || !particles[i].is_alive)
        return;

    Particle local = particles[i];
    auto accelerate = [step](Vec2 &velocity) { velocity += Vec2(0, -GRAVITY) * step; };
#pragma unroll
    for (int k = 0; k < STEPS; k++) {
        accelerate(local.velocity);
        local.position += local.velocity * step;
        bounce<Wall::Floor>(local); // after the move, so that none sinks
    }
    particles[i] = local;
    atomicAdd(&columns[(int)local.position.x & 0xff], 1);
}
