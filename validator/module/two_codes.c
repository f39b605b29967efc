#include "validator/module/two_codes.h"

#include "validator/machine/stubs.h"

bool validate_two_codes(Session *session, const Input *first, const Input *second, GError **error) {
    const char *cpu = session->options.check.cpu;
    g_autoptr(Assembly) before = input_assembly(first, NULL, cpu, error);
    g_autoptr(Assembly) after = before ? input_assembly(second, NULL, cpu, error) : NULL;
    if (!after)
        return false;
    assembly_set_reference(after, before);
    g_autoptr(Input) stubs = input_new(first->name, machine_stubs(before), error);
    g_autoptr(LLVMModule) module = stubs ? input_parse(stubs, session->context, NULL, error) : NULL;
    g_auto(PassStage) stage = stage_new(NULL, NULL, "", first->text->str, second->text->str);
    return module && session_check_assembly(session, module, after, &stage, error);
}
