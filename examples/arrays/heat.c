// Heat diffusion: a hot ring and a hot bar cool on an insulated plate, which is then saved as a picture.
//
//     heat heat.cu heat.ppm
#include <crosswarp.h>
#include <stdio.h>

enum { HEIGHT = 200, WIDTH = 320, STEPS = 300 };

static float plate[HEIGHT][WIDTH];
static unsigned char picture[HEIGHT][WIDTH][3];

static void heat_the_plate(void)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int squared = (x - 110) * (x - 110) + (y - 100) * (y - 100);
            bool is_hot = (squared > 35 * 35 && squared < 70 * 70) || (x >= 230 && x < 260 && y < 150);
            plate[y][x] = is_hot ? 1 : 0;
        }
    }
}

static float total_heat(cw_module *module, cw_array *temperature, cw_error **error)
{
    float total = 0;
    cw_array *sum = cw_reduce(cw_module_array_function(module, "add", error), temperature, NULL, error);
    cw_array_to_host(sum, &total, error);
    cw_array_release(sum);
    return total;
}

static bool save_picture(const char *path)
{
    FILE *file = fopen(path, "wb");
    bool is_saved = file && fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT) > 0 &&
                    fwrite(picture, sizeof picture, 1, file);
    is_saved = file && fclose(file) == 0 && is_saved;
    if (!is_saved)
        perror(path);
    return is_saved;
}

int main(int argc, char **argv)
{
    cw_error *error = NULL;
    cw_device *device = cw_device_open(NULL, &error);
    cw_module *module = cw_module_from_file(device, argc > 1 ? argv[1] : "heat.cu", NULL, &error);
    cw_array_function *diffuse = cw_module_array_function(module, "diffuse", &error);

    heat_the_plate();
    cw_array *now = cw_array_from_host(device, CW_FLOAT32, CW_SHAPE(HEIGHT, WIDTH), plate, &error);
    cw_array *next = cw_empty_like(now, NULL, &error);
    float before = total_heat(module, now, &error);
    for (int step = 0; step < STEPS; step++) {
        cw_apply_into(diffuse, CW_ARGS(now, 0.2), 1, &next, NULL, &error);
        cw_array *spare = now;
        now = next;
        next = spare;
    }
    float after = total_heat(module, now, &error);
    cw_array *colours =
        cw_apply(cw_module_array_function(module, "glow", &error), CW_ARGS(now), NULL, &error);
    cw_array_to_host(colours, picture, &error);

    if (error)
        fprintf(stderr, "%s\n", cw_error_message(error));
    else
        printf("the plate held %.0f units of heat, and holds %.0f after %d steps\n", before, after, STEPS);
    int status = error || !save_picture(argc > 2 ? argv[2] : "heat.ppm");
    cw_array_release(now);
    cw_array_release(next);
    cw_array_release(colours);
    cw_module_release(module);
    cw_device_release(device);
    cw_error_free(error);
    return status;
}
