#include "validator/module/version.h"

#include <z3.h>

const char *solver_version(void) {
    return Z3_get_full_version();
}
