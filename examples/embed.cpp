// The library from C++: one template kernel for several types, on a transposed view, with no copy.
//
//     c++ embed.cpp $(pkg-config --cflags --libs crosswarp) -o embed && ./embed
#include <crosswarp.h>

#include <iostream>
#include <memory>
#include <vector>

static const char source[] = R"(
template <class T> __global__ void row_sums(cw::array<const T, 2> matrix, T *sums)
{
    unsigned row = grid(1);
    if (row < matrix.shape[0])
        for (long column = 0; column < matrix.shape[1]; column++)
            sums[row] += matrix(row, column);
}
)";

template <class T> static std::unique_ptr<T, void (*)(T *)> own(T *handle, void (*release)(T *))
{
    return {handle, release};
}

template <class T> static bool sums_columns(cw_module *module, cw_dtype dtype, cw_error **error)
{
    const std::vector<T> values{1, 2, 3, 10, 20, 30}, expected{11, 22, 33};
    cw_device *device = cw_module_device(module);
    auto matrix =
        own(cw_array_from_host(device, dtype, CW_SHAPE(2, 3), values.data(), error), cw_array_release);
    auto columns = own(cw_array_transpose(matrix.get(), nullptr, error), cw_array_release);
    auto sums = own(cw_zeros(device, dtype, CW_SHAPE(3), nullptr, error), cw_array_release);

    // The launch deduces T from the arrays.
    cw_launch_config config{};
    config.threads[0] = 3;
    cw_launch(cw_module_kernel(module, "row_sums", error), &config, CW_ARGS(columns.get(), sums.get()),
              error);

    std::vector<T> result(3);
    return cw_array_to_host(sums.get(), result.data(), error) && result == expected;
}

int main()
{
    cw_error *error = nullptr;
    auto device = own(cw_device_open(nullptr, &error), cw_device_release);
    auto module =
        own(cw_module_from_source(device.get(), "row_sums.cu", source, nullptr, &error), cw_module_release);
    bool is_right = sums_columns<float>(module.get(), CW_FLOAT32, &error) &&
                    sums_columns<int>(module.get(), CW_INT32, &error);
    std::cout << (is_right ? "The sums are right."
                  : error  ? cw_error_message(error)
                           : "The sums are wrong.")
              << '\n';
    cw_error_free(error);
    return !is_right;
}
