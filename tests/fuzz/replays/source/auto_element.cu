[[cw::guvectorize("(n)->()")]] void f(cw::array<const auto, 1> a, float &out) {}
