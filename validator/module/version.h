// The version of the Z3 that is linked.
#pragma once

const char *solver_version(void);
