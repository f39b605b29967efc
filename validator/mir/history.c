#include "validator/mir/history.h"

#include "core/gcn/mir/translate.h"
#include "core/llvm/inspect.h"
#include "core/support/error.h"

#include <string.h>

bool mir_log_read(MirLog *log, char *dumps, const char *mir) {
    *log = (MirLog){.log = dumps};
    if (!dumps || !mir)
        return false;
    // llc's warnings follow its output.
    const char *end = g_strrstr(mir, "\n...\n");
    log->dumps = machine_dumps_split(dumps);
    log->headers = end ? mir_parse(mir, end - mir + strlen("\n...\n"), "llc's MIR", NULL) : NULL;
    return log->headers && log->dumps.all.count;
}

bool mir_log_record(MirLog *log, LLVMValueRef function, MachineCompiler *compile, void *context) {
    g_autoptr(GString) filter = g_string_new("-filter-print-funcs=");
    g_string_append(filter, value_name(function));
    for (LLVMValueRef other = LLVMGetFirstFunction(LLVMGetGlobalParent(function)); other;
         other = LLVMGetNextFunction(other))
        if (!LLVMIsDeclaration(other) && LLVMGetFirstUse(other))
            g_string_append_printf(filter, ",%s", value_name(other));
    g_autofree char *mir = compile(context, (const char *[]){"-stop-after=finalize-isel", NULL});
    return mir_log_read(
        log, mir ? compile(context, (const char *[]){"-print-after-all", filter->str, NULL}) : NULL,
        mir);
}

void mir_log_clear(MirLog *log) {
    machine_dumps_clear(&log->dumps);
    g_clear_pointer(&log->headers, mir_free);
    g_clear_pointer(&log->log, g_free);
}

static bool has_body(const MachineDump *dump) {
    return g_strstr_len(dump->start, dump->end - dump->start, "bb.");
}

MirChanges mir_log_changes(const MirLog *log, const char *function) {
    MirChanges changes = {0};
    VEC_EACH (dump, log->dumps.all) {
        if (!dump->start || !g_str_equal(dump->function, function))
            continue;
        // Where GlobalISel gives up, the DAG starts again.
        const char *failure =
            g_strstr_len(dump->start, (gssize)strcspn(dump->start, "\n"), "FailedISel");
        if (!has_body(dump) || (failure && g_str_equal(dump->pass, "amdgpu-isel")))
            changes.count = 0;
        if (has_body(dump) &&
            (!changes.count || machine_dumps_differ(VEC_LAST(changes), dump) ||
             machine_dumps_differ_in_callees(&log->dumps, VEC_LAST(changes), dump, log->headers)))
            VEC_PUSH(changes, dump);
    }
    return changes;
}

Assembly *mir_log_assembly(const MirLog *log, const MachineDump *dump, const char *cpu,
                           GError **error) {
    g_autofree char *text = machine_dumps_as_mir(&log->dumps, dump, log->headers);
    g_autofree char *name = g_strdup_printf("<MIR after %s>", dump->pass);
    if (!text)
        fail_with(error, ERROR_BAD_INPUT, "llc does not make the function from this IR");
    return text ? mir_assembly(text, strlen(text), name, cpu, error) : NULL;
}
