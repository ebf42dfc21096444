// Tagged addresses, and the small functions that use them.
//
// OpenCL 1.2 has no pointer that may point into several spaces, so such a pointer becomes a 64-bit integer
// whose top three bits name the space. A global address is left as it is, so memory holds what CUDA's would:
// its top bits are all zeros, or all ones where a driver uses the upper half of a canonical address space.
#pragma once

#include "emit/spaces/shapes.h"

typedef struct cw_tags {
    cw_unit *unit;
    cw_map helpers;         // from interned descriptions
    cw_map served;          // from dispatchers to the spaces that they have a case for
    cw_function_list fresh; // dispatchers whose bodies still hold mixed pointers
    cw_map wrappers;        // packed records, from the descriptions of what they hold and from themselves
    cw_function *private_tagger; // or NULL
} cw_tags;

cw_node *cw_tag(cw_tags *tags, cw_node *pointer);                        // of one space, to an integer
cw_node *cw_untag(cw_tags *tags, const cw_type *type, cw_node *address); // to a pointer of one space

// A mixed pointer to a place that is not aligned for its type, for cw_dispatch_on_tag.
cw_node *cw_mark_unaligned(cw_tags *tags, cw_node *pointer);

// A call that does `operation` with `arguments`, in whichever of `spaces` the mixed pointer at `position`
// points to. The operation is a CALL of a native, or a DEREFERENCE, ASSIGN, COMPOUND or STEP of the place
// that the first argument points to, with any second argument as its right side. Its own operands are
// ignored.
cw_node *cw_dispatch_on_tag(cw_tags *tags, const cw_node *operation, cw_node_list arguments, int position,
                            cw_spaces spaces);
