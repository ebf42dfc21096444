// Memory, queues and contexts that belong to the application.
#include "runtime/array/dlpack.h"
#include "tests/runtime/support.h"

static void count_deletion(struct DLManagedTensorVersioned *tensor)
{
    ++*(int *)tensor->manager_ctx;
}

static void dlpack_shares_memory_both_ways(void **state UNUSED)
{
    cw_array *matrix = counting(CW_SHAPE(2, 3)),
             *view = cw_array_slice(matrix, 1, CW_OPEN, CW_OPEN, -2, &error);
    struct DLManagedTensor *legacy = cw_array_to_dlpack_legacy(view, &error);
    struct DLManagedTensorVersioned *versioned = cw_array_to_dlpack(view, &error);
    cw_array_release(view);
    assert_memory_equal(legacy->dl_tensor.strides, ((int64_t[]){3, -2}), 16);
    cw_array_assign(kept(cw_array_from_dlpack_legacy(device, legacy, &error)), (int[]){-1, -2, -3, -4},
                    &error);
    EXPECT_VALUES(matrix, int, -2, 1, -1, -4, 4, -3);

    int deletions = 0;
    struct DLManagedTensorVersioned own = {
        2, 0, &deletions, count_deletion, CW_DL_READ_ONLY, versioned->dl_tensor};
    EXPECT_REFUSAL(cw_array_from_dlpack(device, &own, &error), "version 2");
    own.major = 1;
    own.dl_tensor.device_type = 7;
    EXPECT_REFUSAL(cw_array_from_dlpack(device, &own, &error), "device type 7");
    own.dl_tensor = versioned->dl_tensor;
    cw_array *borrowed = cw_array_from_dlpack(device, &own, &error);
    cw_array *row = cw_array_slice(borrowed, 1, 0, 1, 1, &error), *cell = cw_array_index(row, 0, 1, &error);
    cw_array_release(borrowed);
    cw_array_release(row);
    EXPECT_VALUES(cell, int, -3);
    EXPECT_REFUSAL(cw_array_assign(cell, &deletions, &error), "read-only");
    EXPECT_REFUSAL(cw_launch(KERNEL("add"), THREADS(1), CW_ARGS(1, cell, cell), &error),
                   "'to' (int *): the array is read-only");
    EXPECT_REFUSAL(cw_array_to_dlpack_legacy(cell, &error), "read-only");
    assert_int_equal(deletions, 0);
    cw_array_release(cell);
    assert_int_equal(deletions, 1);
    versioned->deleter(versioned);
}

// On OpenCL an adopted buffer has no address, so offsets take another build of the kernel.
static void adopted_memory_serves_at_any_offset(void **state UNUSED)
{
    cw_array *owner = counting(CW_SHAPE(8));
    cw_array *tail =
        kept(cw_array_adopt(device, cw_array_native(owner), 20, CW_INT32, CW_SHAPE(3), NULL, NULL, &error));
    cw_launch(KERNEL("add"), THREADS(3), CW_ARGS(10, tail, cw_array_address(tail, &error)), &error);
    cw_array_copy(kept(cw_array_slice(owner, 0, 0, 3, 1, &error)), tail, NULL, &error);
    EXPECT_VALUES(owner, int, 15, 16, 17, 3, 4, 15, 16, 17);
    if (is_on("opencl"))
        EXPECT_REFUSAL(
            cw_array_adopt(device, cw_array_native(owner), 24, CW_INT32, CW_SHAPE(3), NULL, NULL, &error),
            "outside its memory of 32 bytes");
}

static void an_opencl_context_is_adopted_with_only_its_own_objects(void **state UNUSED)
{
    if (!is_on("opencl"))
        skip();
    void *queue = cw_queue_native(cw_device_queue(device)), *buffer = cw_array_native(counting(CW_SHAPE(2)));
    cw_device *guest = cw_device_adopt("opencl", cw_device_native(device), queue, &error);
    assert_ptr_equal(cw_queue_native(cw_device_queue(guest)), queue);
    EXPECT_VALUES(kept(cw_array_adopt(guest, buffer, 0, CW_INT32, CW_SHAPE(2), NULL, NULL, &error)), int, 0,
                  1);
    cw_device_release(guest);

    cw_device *stranger = cw_device_open("opencl", &error);
    EXPECT_REFUSAL(cw_queue_adopt(stranger, queue, &error), "another OpenCL context");
    EXPECT_REFUSAL(cw_array_adopt(stranger, buffer, 0, CW_INT32, CW_SHAPE(2), NULL, NULL, &error),
                   "another OpenCL context");
    cw_device_release(stranger);
}

int test_sharing(void)
{
    const struct CMUnitTest tests[] = {
        TEST(dlpack_shares_memory_both_ways),
        TEST(adopted_memory_serves_at_any_offset),
        TEST(an_opencl_context_is_adopted_with_only_its_own_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
