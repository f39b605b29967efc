#include "core/support/terminal.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool terminal_is_live(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

const char *terminal_style(FILE *stream, Style style) {
    static const char *const escapes[] = {"\033[0m", "\033[1;32m", "\033[1;31m", "\033[1;35m"};
    const char *no_colour = g_getenv("NO_COLOR");
    return terminal_is_live(stream) && !(no_colour && *no_colour) ? escapes[style] : "";
}

static int shared_terminal = -1;

void terminal_share_status(void) {
    if (shared_terminal < 0 && terminal_is_live(stderr))
        shared_terminal = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
}

void terminal_status(const char *format, ...) {
    if (shared_terminal < 0 && !terminal_is_live(stderr))
        return;
    int terminal = shared_terminal < 0 ? STDERR_FILENO : shared_terminal;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    // Names in IR can hold a terminal's escapes.
    for (char *at = line; *at; at++)
        *at = g_ascii_iscntrl(*at) ? '?' : *at;
    struct winsize size = {0};
    ioctl(terminal, TIOCGWINSZ, &size);
    dprintf(terminal, "\r%.*s\033[K", size.ws_col ? size.ws_col - 1 : 79, line);
}

void terminal_clear_status(void) {
    terminal_status("%s", "");
}
