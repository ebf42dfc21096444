// One thread multiplies one pair of small matrices.
template <class T>
[[cw::guvectorize("(m,n),(n,p)->(m,p)")]]
void multiply(cw::array<const T, 2> a, cw::array<const T, 2> b, cw::array<T, 2> product)
{
    for (long i = 0; i < product.shape[0]; i++) {
        for (long j = 0; j < product.shape[1]; j++) {
            T sum = 0;
            for (long k = 0; k < a.shape[1]; k++)
                sum += a(i, k) * b(k, j);
            product(i, j) = sum;
        }
    }
}

// A joint that turns by `angle`, followed by a link of `length`, in homogeneous coordinates.
[[cw::guvectorize("(),()->(3,3)")]] void joint(float angle, float length, cw::array<float, 2> transform)
{
    float c = cosf(angle), s = sinf(angle);
    const float rows[3][3] = {{c, -s, length * c}, {s, c, length * s}, {0, 0, 1}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            transform(i, j) = rows[i][j];
}
