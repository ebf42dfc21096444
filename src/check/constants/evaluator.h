// The machine that runs typed trees at translation time.
//
// Objects are arrays of bytes in CUDA's layout, so copies, unions and bit-fields need no rules of their own.
// A mark beside each byte says whether it is set, and whether it belongs to an address.
#pragma once

#include "src/check/constants/constants.h"

// A pointer fits in eight bytes, and travels in a cw_number's integer. Object 0 is nothing: the null
// pointer, or an offset from it.
typedef union cw_address {
    int64_t bits;
    struct {
        uint32_t offset;
        uint32_t object : 20;
        uint32_t generation : 12; // 0: a lasting object; else tells a stack slot's tenants apart
    };
} cw_address;

typedef struct cw_place {
    cw_address address;
    const cw_field *bit_field; // or NULL
} cw_place;

typedef enum cw_mark { CW_MARK_UNSET, CW_MARK_NUMBER, CW_MARK_ADDRESS } cw_mark;

typedef struct cw_object {
    cw_address address;
    const cw_type *type;
    unsigned char *bytes, *marks;
    int64_t size, capacity;
    cw_variable *variable; // on the stack: only while its name means this object
    cw_function *function;
    const cw_node *string;
    bool is_temporary; // it may become a variable, so that a constant can point to it
    bool is_loaded, is_loading;
} cw_object;

// One call, or the expression that an evaluation starts from.
typedef struct cw_activation {
    const struct cw_activation *caller;
    const cw_token *at;
    const cw_function *function;
    int first_slot;
    cw_address destination; // of a class result
    cw_number result;
    const cw_node *sought_case; // statements are skipped up to this label
} cw_activation;

typedef struct cw_evaluator {
    cw_checker *checker;
    cw_unit *unit;
    CW_LIST(cw_object *) lasting; // variables outside the evaluation, functions and strings
    cw_map lasting_by_source;
    CW_LIST(cw_object *) stack; // slots keep their memory for the next tenant
    int height, depth;
    cw_activation *activation;
    int64_t steps, last_step;
    bool explains;       // someone wants to know why there is no constant
    cw_problem unspoken; // thrown otherwise
} cw_evaluator;

// constants.c
_Noreturn void cw_not_constant(cw_evaluator *e, const cw_token *at, const char *format, ...) CW_PRINTF(3);
void cw_count_steps(cw_evaluator *e, const cw_token *at, int64_t count);

// memory.c
cw_object *cw_push_object(cw_evaluator *e, const cw_token *at, const cw_type *type);
cw_address cw_variable_address(cw_evaluator *e, const cw_token *at, cw_variable *variable);
cw_address cw_lasting_address(cw_evaluator *e, const cw_node *string_or_function);
cw_object *cw_object_at(cw_evaluator *e, const cw_token *at, cw_address address);
cw_address cw_offset_address(cw_evaluator *e, const cw_token *at, cw_address address, int64_t count,
                             int64_t size);
cw_place cw_field_place(cw_evaluator *e, const cw_token *at, cw_address object, const cw_field *field);
cw_number cw_load(cw_evaluator *e, const cw_token *at, cw_place place, const cw_type *type);
void cw_store(cw_evaluator *e, const cw_token *at, cw_place place, const cw_type *type, cw_number value);
void cw_store_bytes(cw_evaluator *e, const cw_token *at, cw_address to, const cw_type *type,
                    const char *bytes, int64_t count); // then zeros
void cw_copy_bytes(cw_evaluator *e, const cw_token *at, cw_address to, cw_address from, const cw_type *type);
int64_t cw_data_size(const cw_type *type); // without tail padding that a derived class may use

// evaluate.c
cw_number cw_evaluate_scalar(cw_evaluator *e, const cw_node *node);
void cw_evaluate_into(cw_evaluator *e, const cw_node *node, cw_place place);
void cw_evaluate_effects(cw_evaluator *e, const cw_node *node);

// execute.c: a class is built at `destination`, and a scalar returned.
cw_number cw_execute_call(cw_evaluator *e, const cw_node *call, cw_address destination);
void cw_execute_statement_expression(cw_evaluator *e, const cw_node *node); // up to its last operand
cw_object *cw_push_local(cw_evaluator *e, const cw_token *at, const cw_type *type);

// literals.c: values as literal nodes
cw_node *cw_scalar_literal(cw_evaluator *e, const cw_token *at, const cw_type *type, cw_number value);
cw_node *cw_object_literal(cw_evaluator *e, const cw_token *at, const cw_object *object);
