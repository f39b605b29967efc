// Monotonic time in seconds. A deadline is a value of clock_now().
#pragma once

#include <glib.h>

static inline double clock_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
