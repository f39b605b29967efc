#include "core/support/markup.h"

#include <stdbool.h>
#include <string.h>

static const char replacement[] = "\xef\xbf\xbd";

void markup(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    for (const char *at = valid; *at; at++) {
        // GLib writes control characters, and nothing else, as hexadecimal references.
        bool is_control = g_str_has_prefix(at, "&#x");
        if (is_control || strncmp(at, "\xef\xbf\xbe", 3) == 0 ||
            strncmp(at, "\xef\xbf\xbf", 3) == 0) {
            g_string_append(out, replacement);
            at += is_control ? strcspn(at, ";") : 2;
        } else {
            g_string_append_c(out, *at);
        }
    }
}
