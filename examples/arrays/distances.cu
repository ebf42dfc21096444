// The distance in kilometres between two places on the globe, given in degrees.
[[cw::vectorize]] float great_circle(float latitude1, float longitude1, float latitude2, float longitude2)
{
    const float earth_radius = 6371.0f;
    float north = sinpif((latitude2 - latitude1) / 360);
    float east = sinpif((longitude2 - longitude1) / 360);
    float haversine = north * north + cospif(latitude1 / 180) * cospif(latitude2 / 180) * east * east;
    return 2 * earth_radius * asinf(fminf(sqrtf(haversine), 1.0f));
}

[[cw::vectorize(identity = 0)]] float farther(float a, float b)
{
    return fmaxf(a, b);
}
