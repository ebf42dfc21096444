// Array functions: write what happens to one element, one row or one cell, and get the kernel.

[[cw::vectorize]] float norm(float x, float y)
{
    return sqrtf(x * x + y * y);
}

template <class T> [[cw::vectorize(identity = 0)]] T add(T a, T b)
{
    return a + b;
}

[[cw::guvectorize("(n),(n)->()")]] void dot(cw::array<const float, 1> a, cw::array<const float, 1> b, float &out)
{
    out = 0;
    for (long i = 0; i < a.shape[0]; i++)
        out += a(i) * b(i);
}

[[cw::stencil]] float blur(cw::window<float, 2> u)
{
    return (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4;
}
