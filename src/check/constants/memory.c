// The evaluator's objects. Those on its stack can change; lasting ones can at most be read.
#include <string.h>

#include "src/base/limits.h"
#include "src/check/constants/evaluator.h"
#include "src/check/declarations/declarations.h"

enum { MOST_OBJECTS = (1 << 20) - 1, GENERATIONS = (1 << 12) - 1, BYTES_PER_STEP = 64 };

static cw_object *new_object(cw_evaluator *e, const cw_token *at, int number)
{
    if (number > MOST_OBJECTS)
        cw_not_constant(e, at, "this needs more than %d objects at once", MOST_OBJECTS);
    cw_object *object = CW_NEW(&e->unit->arena, cw_object);
    object->address.object = (uint32_t)number;
    return object;
}

static void give_memory(cw_evaluator *e, const cw_token *at, cw_object *object)
{
    if (object->size > 8 * (int64_t)CW_MAX_CONSTANT_ELEMENTS)
        cw_not_constant(e, at, "an object of more than %d bytes is too large for a constant expression",
                        8 * CW_MAX_CONSTANT_ELEMENTS);
    cw_count_steps(e, at, object->size / BYTES_PER_STEP);
    if (!object->bytes || object->size > object->capacity) {
        object->capacity = object->size + object->capacity + 8;
        object->bytes = cw_alloc(&e->unit->arena, 2 * (size_t)object->capacity);
    }
    object->marks = object->bytes + object->size;
    memset(object->bytes, 0, 2 * (size_t)object->size);
}

cw_object *cw_push_object(cw_evaluator *e, const cw_token *at, const cw_type *type)
{
    if (e->height == e->stack.count)
        CW_PUSH(&e->unit->arena, e->stack, new_object(e, at, e->height + 1));
    cw_object *object = e->stack.items[e->height++];
    object->address.generation = object->address.generation % GENERATIONS + 1;
    object->type = type;
    object->size = cw_size_of(type);
    object->variable = NULL;
    object->is_temporary = false;
    give_memory(e, at, object);
    return object;
}

static cw_object *lasting_object(cw_evaluator *e, const cw_token *at, const void *source, const cw_type *type)
{
    cw_object *object = cw_map_get(&e->lasting_by_source, source);
    if (!object) {
        object = new_object(e, at, e->lasting.count + 1);
        CW_PUSH(&e->unit->arena, e->lasting, object);
        cw_map_put(&e->unit->arena, &e->lasting_by_source, source, object);
    }
    if (!object->is_loaded) {
        object->type = type;
        object->size = cw_size_of(type);
    }
    return object;
}

cw_address cw_variable_address(cw_evaluator *e, const cw_token *at, cw_variable *variable)
{
    for (int slot = e->height; slot-- > e->activation->first_slot;) {
        if (e->stack.items[slot]->variable == variable) {
            cw_count_steps(e, at, (e->height - slot) / BYTES_PER_STEP);
            return e->stack.items[slot]->address;
        }
    }
    cw_object *object = lasting_object(e, at, variable, cw_stored_type(e->unit, variable->entity.type));
    object->variable = variable;
    return object->address;
}

cw_address cw_lasting_address(cw_evaluator *e, const cw_node *string_or_function)
{
    const cw_node *node = string_or_function;
    bool is_string = node->kind == CW_NODE_STRING;
    cw_object *object =
        lasting_object(e, node->at, is_string ? (const void *)node->string : node->function, node->type);
    object->string = is_string ? node : NULL;
    object->function = is_string ? NULL : node->function;
    return object->address;
}

cw_object *cw_object_at(cw_evaluator *e, const cw_token *at, cw_address address)
{
    int index = (int)address.object - 1;
    if (index < 0)
        cw_not_constant(e, at, "this goes through a null pointer");
    if (!address.generation)
        return e->lasting.items[index];
    if (index >= e->height || e->stack.items[index]->address.generation != address.generation)
        cw_not_constant(e, at, "this uses an object whose life has ended");
    return e->stack.items[index];
}

cw_address cw_offset_address(cw_evaluator *e, const cw_token *at, cw_address address, int64_t count,
                             int64_t size)
{
    const cw_object *object = address.object ? cw_object_at(e, at, address) : NULL;
    bool is_bounded = object && object->size && object->size < UINT32_MAX;
    int64_t offset;
    if (__builtin_mul_overflow(count, size, &offset) ||
        __builtin_add_overflow(offset, (int64_t)address.offset, &offset) || offset < 0 ||
        offset > (is_bounded ? object->size : UINT32_MAX))
        cw_not_constant(e, at, "this reaches outside its object");
    address.offset = (uint32_t)offset;
    return address;
}

cw_place cw_field_place(cw_evaluator *e, const cw_token *at, cw_address object, const cw_field *field)
{
    return (cw_place){cw_offset_address(e, at, object, field->offset, 1), field->bit_width ? field : NULL};
}

static const cw_node *value_of(cw_evaluator *e, const cw_token *at, cw_variable *variable)
{
    const char *name = variable->entity.name ? variable->entity.name->text : "this";
    bool is_read_only = variable->storage == CW_STORAGE_READ_ONLY;
    if (is_read_only && !variable->value)
        cw_resolve_variable(e->checker, variable);
    if (variable->value &&
        (is_read_only || variable->is_constexpr || variable->storage == CW_STORAGE_AUTOMATIC))
        return variable->value;
    if (is_read_only && variable->check && variable->check->progress == CW_FINISHED)
        return cw_new_node(e->unit, CW_NODE_ZERO, at, variable->entity.type);
    cw_not_constant(e, at,
                    variable->is_parameter ? "'%s' is a parameter, whose value is known only at run time"
                                           : "the value of '%s' is not a constant",
                    name);
}

static void load_lasting(cw_evaluator *e, const cw_token *at, cw_object *object)
{
    if (object->function)
        cw_not_constant(e, at, "this reads a function as data");
    const cw_node *value = object->string ? object->string : value_of(e, at, object->variable);
    object->size = cw_size_of(value->type);
    give_memory(e, at, object);
    object->is_loading = true;
    cw_evaluate_into(e, value, (cw_place){.address = object->address});
    object->is_loading = false;
    object->is_loaded = true;
}

typedef struct span {
    unsigned char *bytes, *marks;
    size_t size;
} span;

static span access_bytes(cw_evaluator *e, const cw_token *at, cw_address address, int64_t size, bool writes)
{
    cw_object *object = cw_object_at(e, at, address);
    if (!address.generation && writes && !object->is_loading)
        cw_not_constant(e, at, "this changes an object outside the expression");
    if (!address.generation && !writes && !object->is_loaded)
        load_lasting(e, at, object);
    if (address.offset + size > object->size)
        cw_not_constant(e, at, "this reaches outside its object");
    if (size >= BYTES_PER_STEP)
        cw_count_steps(e, at, size / BYTES_PER_STEP);
    return (span){object->bytes + address.offset, object->marks + address.offset, (size_t)size};
}

// A bit-field takes only the bytes that hold its bits.
static span access_scalar(cw_evaluator *e, const cw_token *at, cw_place place, const cw_type *type,
                          bool writes)
{
    const cw_field *field = place.bit_field;
    if (!field)
        return access_bytes(e, at, place.address, cw_size_of(type), writes);
    place.address.offset += (uint32_t)field->bit_offset / 8;
    return access_bytes(e, at, place.address, (field->bit_offset % 8 + field->bit_width + 7) / 8, writes);
}

static uint64_t read_bits(span memory)
{
    uint64_t bits = 0;
    for (size_t i = memory.size; i-- > 0;)
        bits = bits << 8 | memory.bytes[i];
    return bits;
}

typedef union real_bits {
    float narrow;
    double wide;
    uint32_t narrow_bits;
    uint64_t wide_bits;
} real_bits;

cw_number cw_load(cw_evaluator *e, const cw_token *at, cw_place place, const cw_type *type)
{
    span memory = access_scalar(e, at, place, type, false);
    uint64_t bits = read_bits(memory);
    cw_mark expected = type->kind == CW_TYPE_POINTER && (cw_address){(int64_t)bits}.object ? CW_MARK_ADDRESS
                                                                                           : CW_MARK_NUMBER;
    for (size_t i = 0; i < memory.size; i++)
        if (memory.marks[i] != expected)
            cw_not_constant(e, at,
                            memory.marks[i] ? "this reads an address as a number, or a number as an address"
                                            : "this reads an object that has no value yet");
    if (type->kind == CW_TYPE_FLOAT)
        return (cw_number){.real = (real_bits){.narrow_bits = (uint32_t)bits}.narrow};
    if (type->kind == CW_TYPE_DOUBLE)
        return (cw_number){.real = (real_bits){.wide_bits = bits}.wide};
    const cw_field *field = place.bit_field;
    if (field)
        return (cw_number){.integer = cw_wrap_bits((int64_t)(bits >> field->bit_offset % 8), field->bit_width,
                                                   cw_is_signed(type))};
    return (cw_number){.integer = cw_wrap_integer((int64_t)bits, type)};
}

void cw_store(cw_evaluator *e, const cw_token *at, cw_place place, const cw_type *type, cw_number value)
{
    span memory = access_scalar(e, at, place, type, true);
    uint64_t bits = (uint64_t)value.integer;
    if (type->kind == CW_TYPE_FLOAT)
        bits = (real_bits){.narrow = (float)value.real}.narrow_bits;
    else if (type->kind == CW_TYPE_DOUBLE)
        bits = (real_bits){.wide = value.real}.wide_bits;
    if (place.bit_field) {
        int shift = place.bit_field->bit_offset % 8;
        uint64_t mask = UINT64_MAX >> (64 - place.bit_field->bit_width) << shift;
        bits = (read_bits(memory) & ~mask) | (bits << shift & mask);
    }
    bool is_address = type->kind == CW_TYPE_POINTER && (cw_address){value.integer}.object;
    for (size_t i = 0; i < memory.size; i++) {
        memory.bytes[i] = (unsigned char)(bits >> 8 * i);
        memory.marks[i] = is_address ? CW_MARK_ADDRESS : CW_MARK_NUMBER;
    }
}

int64_t cw_data_size(const cw_type *type)
{
    const cw_record *record = type->kind == CW_TYPE_RECORD ? type->record : NULL;
    return record && (record->is_empty || record->data_size) ? record->data_size : cw_size_of(type);
}

void cw_store_bytes(cw_evaluator *e, const cw_token *at, cw_address to, const cw_type *type,
                    const char *bytes, int64_t count)
{
    span memory = access_bytes(e, at, to, cw_data_size(type), true);
    memset(memory.bytes, 0, memory.size);
    memcpy(memory.bytes, bytes, (size_t)count < memory.size ? (size_t)count : memory.size);
    memset(memory.marks, CW_MARK_NUMBER, memory.size);
}

void cw_copy_bytes(cw_evaluator *e, const cw_token *at, cw_address to, cw_address from, const cw_type *type)
{
    // An empty class can be copied from anywhere, even from a parameter.
    int64_t size = cw_data_size(type);
    if (!size)
        return;
    span source = access_bytes(e, at, from, size, false), target = access_bytes(e, at, to, size, true);
    memmove(target.bytes, source.bytes, source.size);
    memmove(target.marks, source.marks, source.size);
}
