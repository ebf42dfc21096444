// A distance matrix: a column of places broadcast against a row of them, then reduced along each row.
//
//     distances distances.cu
#include <crosswarp.h>
#include <stdio.h>

enum { COUNT = 5 };

static const char *const names[COUNT] = {"Cairo", "Lima", "London", "Sydney", "Tokyo"};
static const float latitudes[COUNT] = {30.04f, -12.05f, 51.51f, -33.87f, 35.68f};
static const float longitudes[COUNT] = {31.24f, -77.04f, -0.13f, 151.21f, 139.69f};

int main(int argc, char **argv)
{
    cw_error *error = NULL;
    cw_device *device = cw_device_open(NULL, &error);
    cw_module *module = cw_module_from_file(device, argc > 1 ? argv[1] : "distances.cu", NULL, &error);
    cw_array_function *great_circle = cw_module_array_function(module, "great_circle", &error);
    cw_array_function *farther = cw_module_array_function(module, "farther", &error);

    cw_array *latitude = cw_array_from_host(device, CW_FLOAT32, CW_SHAPE(COUNT), latitudes, &error);
    cw_array *longitude = cw_array_from_host(device, CW_FLOAT32, CW_SHAPE(COUNT), longitudes, &error);
    cw_array *latitude_column = cw_array_reshape(latitude, CW_SHAPE(COUNT, 1), &error);
    cw_array *longitude_column = cw_array_reshape(longitude, CW_SHAPE(COUNT, 1), &error);
    cw_array *matrix =
        cw_apply(great_circle, CW_ARGS(latitude_column, longitude_column, latitude, longitude), NULL, &error);
    cw_array *longest =
        cw_reduce(farther, matrix, &(cw_apply_options){.axes = (int[]){1}, .axis_count = 1}, &error);

    float kilometres[COUNT][COUNT], farthest[COUNT];
    cw_array_to_host(matrix, kilometres, &error);
    cw_array_to_host(longest, farthest, &error);
    for (int from = 0; from < COUNT && !error; from++) {
        printf("%-8s", names[from]);
        for (int to = 0; to < COUNT; to++)
            printf("%7.0f", kilometres[from][to]);
        printf("   at most %.0f km\n", farthest[from]);
    }

    int status = error != NULL;
    if (error)
        fprintf(stderr, "%s\n", cw_error_message(error));
    cw_array *arrays[] = {latitude, longitude, latitude_column, longitude_column, matrix, longest};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        cw_array_release(arrays[i]);
    cw_module_release(module);
    cw_device_release(device);
    cw_error_free(error);
    return status;
}
