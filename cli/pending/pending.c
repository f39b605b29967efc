// Refusals that stand in for engines that are not in the tree yet. Linked last, so a real one wins.
#include "core/support/error.h"
#include "validator/machine/machine.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define PENDING __attribute__((weak))

PENDING bool check_functions(LLVMValueRef source, LLVMValueRef target, const CheckOptions *options,
                             CheckResult *result, GError **error) {
    return fail_with(error, ERROR_UNSUPPORTED, "this build has no checker");
}
PENDING bool lower_same_function(LLVMValueRef source, LLVMValueRef target) {
    return false;
}
PENDING bool assembly_detect(const char *text, size_t size) {
    return false;
}
PENDING Assembly *assembly_parse(const char *text, size_t size, const char *name, const char *cpu,
                                 GError **error) {
    fail_with(error, ERROR_UNSUPPORTED, "this build reads no assembly");
    return NULL;
}
PENDING void assembly_free(Assembly *assembly) {
}
PENDING unsigned assembly_function_count(const Assembly *assembly) {
    return 0;
}
PENDING const char *assembly_function_name(const Assembly *assembly, unsigned index) {
    return NULL;
}
PENDING bool assembly_defines(const Assembly *assembly, const char *function) {
    return false;
}
PENDING bool check_machine(LLVMValueRef source, const Assembly *assembly,
                           const CheckOptions *options, CheckResult *result, GError **error) {
    return fail_with(error, ERROR_UNSUPPORTED, "this build checks no assembly");
}
PENDING char *machine_blame(LLVMValueRef source, const CheckOptions *options,
                            const CheckResult *wrong, MachineCompiler *compile, void *context) {
    return NULL;
}
