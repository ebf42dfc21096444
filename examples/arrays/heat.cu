// One step of heat diffusion. Repeating the edge insulates the plate, so no heat leaves it.
[[cw::stencil(mode = nearest)]] float diffuse(cw::window<float, 2> u, float rate)
{
    return u(0, 0) + rate * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0));
}

// Black through red and yellow to white.
[[cw::guvectorize("()->(3)")]] void glow(float temperature, cw::array<unsigned char, 1> colour)
{
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = 255 * __saturatef(3 * temperature - channel);
}

[[cw::vectorize(identity = 0)]] float add(float a, float b)
{
    return a + b;
}
