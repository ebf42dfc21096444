// Views, which follow NumPy's rules.
#include "runtime/array/array.h"

#include <inttypes.h>
#include <string.h>

static cw_array *view_of(const cw_array *array, cw_geometry *geometry, cw_error **error)
{
    // An empty view has no first element, so its place is arbitrary.
    if (!cw_element_count(geometry))
        geometry->offset = array->info.offset;
    return cw_wrap_memory(array->memory, array->info.queue, geometry, error);
}

static bool settle_axis(const cw_array *array, int *axis, cw_error **error)
{
    int ndim = array->info.ndim;
    if (*axis < -ndim || *axis >= ndim)
        return cw_set_error(error, CW_ERROR_ARGUMENT, "an array of %d dimensions has no axis %d", ndim,
                            *axis);
    *axis += *axis < 0 ? ndim : 0;
    return true;
}

static int64_t settle_bound(int64_t bound, int64_t open, int64_t extent, int64_t step)
{
    int64_t lowest = step < 0 ? -1 : 0, highest = extent + lowest;
    if (bound == CW_OPEN)
        return open;
    bound += bound < 0 ? extent : 0;
    return bound < lowest ? lowest : bound > highest ? highest : bound;
}

cw_array *cw_array_slice(const cw_array *array, int axis, int64_t start, int64_t stop, int64_t step,
                         cw_error **error)
{
    CW_ENTER(error, NULL);
    if (!CW_GIVEN(array, error) || !settle_axis(array, &axis, error))
        return NULL;
    if (!step) {
        cw_set_error(error, CW_ERROR_ARGUMENT, "the step of a slice cannot be 0");
        return NULL;
    }
    step = step == CW_OPEN ? 1 : step;
    cw_geometry geometry = cw_geometry_of(array);
    int64_t extent = geometry.shape[axis];
    start = settle_bound(start, step < 0 ? extent - 1 : 0, extent, step);
    stop = settle_bound(stop, step < 0 ? -1 : extent, extent, step);
    int64_t distance = step < 0 ? start - stop : stop - start;
    geometry.shape[axis] = distance > 0 ? 1 + (distance - 1) / (step < 0 ? -step : step) : 0;
    if (cw_element_count(&geometry)) {
        geometry.offset += start * geometry.strides[axis];
        geometry.strides[axis] *= geometry.shape[axis] > 1 ? step : 1;
    }
    return view_of(array, &geometry, error);
}

cw_array *cw_array_index(const cw_array *array, int axis, int64_t index, cw_error **error)
{
    CW_ENTER(error, NULL);
    if (!CW_GIVEN(array, error) || !settle_axis(array, &axis, error))
        return NULL;
    cw_geometry geometry = cw_geometry_of(array);
    int64_t extent = geometry.shape[axis];
    if (index < -extent || index >= extent) {
        cw_set_error(error, CW_ERROR_ARGUMENT, "the index %" PRId64 " is outside axis %d, of extent %" PRId64,
                     index, axis, extent);
        return NULL;
    }
    if (array->info.count)
        geometry.offset += (index < 0 ? index + extent : index) * geometry.strides[axis];
    for (geometry.ndim--; axis < geometry.ndim; axis++) {
        geometry.shape[axis] = geometry.shape[axis + 1];
        geometry.strides[axis] = geometry.strides[axis + 1];
    }
    return view_of(array, &geometry, error);
}

cw_array *cw_array_transpose(const cw_array *array, const int *axes, cw_error **error)
{
    CW_ENTER(error, NULL);
    if (!CW_GIVEN(array, error))
        return NULL;
    cw_geometry geometry = cw_geometry_of(array);
    bool is_taken[CW_MAX_DIMENSIONS] = {0};
    for (int i = 0; i < geometry.ndim; i++) {
        int axis = axes ? axes[i] : geometry.ndim - 1 - i;
        if (!settle_axis(array, &axis, error))
            return NULL;
        if (is_taken[axis]) {
            cw_set_error(error, CW_ERROR_ARGUMENT, "the axis %d is repeated", axis);
            return NULL;
        }
        is_taken[axis] = true;
        geometry.shape[i] = array->info.shape[axis];
        geometry.strides[i] = array->info.strides[axis];
    }
    return view_of(array, &geometry, error);
}

static bool plan_reshape(const cw_array_info *old, int ndim, const int64_t *shape, cw_geometry *geometry,
                         cw_error **error)
{
    int64_t extents[CW_MAX_DIMENSIONS];
    int unknown = -1;
    for (int axis = 0; shape && axis < ndim && axis < CW_MAX_DIMENSIONS; axis++) {
        unknown = shape[axis] == -1 && unknown < 0 ? axis : unknown;
        extents[axis] = axis == unknown ? 1 : shape[axis];
    }
    if (!cw_plan_geometry(geometry, old->dtype, ndim, shape ? extents : NULL, CW_ORDER_C, error))
        return false;
    int64_t count = cw_element_count(geometry);
    if (unknown < 0 ? count != old->count : !count || old->count % count)
        return cw_set_error(error, CW_ERROR_ARGUMENT, "an array of shape %s cannot take the shape %s",
                            cw_format_shape(old->ndim, old->shape).text, cw_format_shape(ndim, shape).text);
    if (unknown < 0)
        return true;
    extents[unknown] = old->count / count;
    return cw_plan_geometry(geometry, old->dtype, ndim, extents, CW_ORDER_C, error);
}

// From the last axis on, each new axis is cut from an evenly spaced run of the old ones.
static bool find_strides(const cw_array_info *old, cw_geometry *geometry)
{
    int64_t run = 1, stride = (int64_t)cw_dtype_size(old->dtype);
    for (int axis = geometry->ndim, source = old->ndim; axis--;) {
        while (run % geometry->shape[axis]) {
            int64_t expected;
            if (old->shape[--source] == 1)
                continue;
            if (run == 1)
                stride = old->strides[source];
            else if (__builtin_mul_overflow(stride, run, &expected) || old->strides[source] != expected)
                return false;
            run *= old->shape[source];
        }
        geometry->strides[axis] = stride;
        run /= geometry->shape[axis];
        stride *= run > 1 ? geometry->shape[axis] : 1;
    }
    return true;
}

cw_array *cw_array_reshape(const cw_array *array, int ndim, const int64_t *shape, cw_error **error)
{
    CW_ENTER(error, NULL);
    cw_geometry geometry;
    if (!CW_GIVEN(array, error) || !plan_reshape(&array->info, ndim, shape, &geometry, error))
        return NULL;
    const cw_array_info *old = &array->info;
    geometry.offset = old->offset;
    if (old->is_c_contiguous || find_strides(old, &geometry))
        return view_of(array, &geometry, error);
    cw_set_error(error, CW_ERROR_ARGUMENT,
                 "an array of shape %s and strides %s cannot take the shape %s without a copy",
                 cw_format_shape(old->ndim, old->shape).text, cw_format_shape(old->ndim, old->strides).text,
                 cw_format_shape(ndim, shape).text);
    return NULL;
}

cw_array *cw_array_view(const cw_array *array, cw_dtype dtype, int ndim, const int64_t *shape,
                        const int64_t *strides, int64_t offset, cw_error **error)
{
    CW_ENTER(error, NULL);
    cw_geometry geometry;
    if (!CW_GIVEN(array, error) ||
        !cw_plan_geometry(&geometry, dtype ? dtype : array->info.dtype, ndim, shape, CW_ORDER_C, error))
        return NULL;
    if (strides)
        memcpy(geometry.strides, strides, sizeof(int64_t) * (size_t)ndim);
    if (__builtin_add_overflow(array->info.offset, offset, &geometry.offset))
        geometry.offset = INT64_MAX;
    return view_of(array, &geometry, error);
}
