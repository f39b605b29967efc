// One line that says which pass does what: "gvn-hoist wrongly keeps nuw".
#pragma once

#include "fuzz/finding/finding.h"

// The caller frees it.
char *finding_title(const Finding *finding);
