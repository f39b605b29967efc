#include "core/support/install.h"

char *install_program(void) {
    return g_file_read_link("/proc/self/exe", NULL);
}

char *install_find(const char *name) {
    // A build folder has a link to its sources, so no path of theirs is compiled in.
    static const char *const places[] = {"source", ".", "../lib/wavecheck", "../share/wavecheck",
                                         "../../share/wavecheck"};
    g_autofree char *program = install_program();
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_canonicalize_filename(path, NULL);
    }
    return NULL;
}
