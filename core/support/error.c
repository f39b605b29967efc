#include "core/support/error.h"

GQuark wavecheck_error_quark(void) {
    return g_quark_from_static_string("wavecheck");
}

bool fail_with(GError **error, ErrorCode code, const char *format, ...) {
    if (!error || *error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    *error = g_error_new_valist(WAVECHECK_ERROR, (int)code, format, arguments);
    va_end(arguments);
    return false;
}
