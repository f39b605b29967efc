// An internal function may change in ways that only its callers justify. It is then checked as part
// of each function that other modules can call.
#pragma once

#include "validator/module/match.h"

#include <glib.h>

// For one of which function_is_only_called() holds. Adds the names of the functions from which it
// is called, directly or through others of its kind, and which are not of that kind themselves.
void add_outermost_callers(LLVMValueRef function, GHashTable *names);
