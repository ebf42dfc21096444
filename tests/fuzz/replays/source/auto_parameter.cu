//@add<float>
template <class T> [[cw::vectorize(identity = 0)]] T add(T a, auto b) { return a + b; }
