// Batched matrix products: where the hand of a robot arm with two joints is, for every pair of angles.
//
//     products products.cu
#include <crosswarp.h>
#include <stdio.h>

enum { DEGREES = 360 };

int main(int argc, char **argv)
{
    cw_error *error = NULL;
    cw_device *device = cw_device_open(NULL, &error);
    cw_module *module = cw_module_from_file(device, argc > 1 ? argv[1] : "products.cu", NULL, &error);
    cw_array_function *joint = cw_module_array_function(module, "joint", &error);
    cw_array_function *multiply = cw_module_array_function(module, "multiply", &error);

    float radians[DEGREES];
    for (int i = 0; i < DEGREES; i++)
        radians[i] = (float)i * 6.2831853f / DEGREES;
    cw_array *row = cw_array_from_host(device, CW_FLOAT32, CW_SHAPE(DEGREES), radians, &error);
    cw_array *column = cw_array_reshape(row, CW_SHAPE(DEGREES, 1), &error);
    cw_array *shoulder = cw_apply(joint, CW_ARGS(column, 0.4), NULL, &error);    // (360, 1, 3, 3)
    cw_array *elbow = cw_apply(joint, CW_ARGS(row, 0.3), NULL, &error);          // (360, 3, 3)
    cw_array *hand = cw_apply(multiply, CW_ARGS(shoulder, elbow), NULL, &error); // (360, 360, 3, 3)

    static float poses[DEGREES][DEGREES][3][3];
    cw_array_to_host(hand, poses, &error);
    for (int first = 30; first <= 60 && !error; first += 30)
        for (int second = 45; second <= 90; second += 45)
            printf("shoulder %d, elbow %d: the hand is at (%.3f, %.3f)\n", first, second,
                   poses[first][second][0][2], poses[first][second][1][2]);

    int status = error != NULL;
    if (error)
        fprintf(stderr, "%s\n", cw_error_message(error));
    cw_array *arrays[] = {row, column, shoulder, elbow, hand};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        cw_array_release(arrays[i]);
    cw_module_release(module);
    cw_device_release(device);
    cw_error_free(error);
    return status;
}
