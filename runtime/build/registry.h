// The targets that an application knows.
#pragma once

#include "runtime/base/error.h"
#include "src/target/target.h"

// In all of these a NULL registry holds the built-in targets.
cw_registry *cw_registry_retain(cw_registry *registry);
const cw_target_set *cw_registry_targets(const cw_registry *registry);
const cw_target *cw_lookup_target(const cw_registry *registry, const char *name, cw_error **error);
