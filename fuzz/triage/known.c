#include "fuzz/triage/known.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "fuzz/triage/signature.h"

typedef struct {
    char *name, *signature;
} KnownBug;

static void known_bug_free(void *data) {
    KnownBug *bug = data;
    g_free(bug->name);
    g_free(bug->signature);
    g_free(bug);
}

GPtrArray *known_bugs_read(const char *path, GError **error) {
    g_autoptr(GString) text = file_read(path, error);
    if (!text)
        return NULL;
    g_autoptr(GPtrArray) bugs = g_ptr_array_new_with_free_func(known_bug_free);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!*g_strstrip(*line) || **line == '#')
            continue;
        const char *equals = strchr(*line, '=');
        KnownBug *bug = g_new(KnownBug, 1);
        bug->name = g_strstrip(g_strndup(*line, equals ? equals - *line : 0));
        bug->signature = g_strstrip(g_strdup(equals ? equals + 1 : ""));
        g_ptr_array_add(bugs, bug);
        if (!*bug->name || !signature_covers(bug->signature, bug->signature)) {
            fail_with(error, ERROR_BAD_INPUT,
                      "%s:%td:1: error: expected NAME = KIND | PASS | CAUSE", path,
                      line - lines + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&bugs);
}

const char *known_bugs_match(const GPtrArray *bugs, const char *signature) {
    const KnownBug *best = NULL;
    for (unsigned i = 0; bugs && i < bugs->len; i++) {
        const KnownBug *bug = bugs->pdata[i];
        if (signature_covers(bug->signature, signature) &&
            (!best || strlen(bug->signature) > strlen(best->signature)))
            best = bug;
    }
    return best ? best->name : NULL;
}
