// The project's GError domain.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ERROR_BAD_INPUT,   // the user's file, flag or pipeline is at fault
    ERROR_UNSUPPORTED, // valid input that has no model; the message names the construct
    ERROR_SYSTEM,      // a file, process or other resource failed us
    ERROR_NO_FUNCTION, // a good file has nothing to check
} ErrorCode;

#define WAVECHECK_ERROR (wavecheck_error_quark())
GQuark wavecheck_error_quark(void);

// Sets *error unless it is already set, so the first cause wins. Always returns false.
bool fail_with(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
