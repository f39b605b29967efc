#include "validator/reduce/blame.h"

#include "core/llvm/compile.h"
#include "core/llvm/module.h"

#include <string.h>

typedef struct {
    const Subject *subject;
    const char *input;
} Compile;

static char *compile_again(void *context, const char *const *extra_arguments) {
    const Compile *compile = context;
    g_autoptr(GString) input = g_string_new(compile->input);
    return compile_with_log(input, compile->subject->llc_args, extra_arguments,
                            &compile->subject->toolchain);
}

MachineBlame blame_back_end(const char *text, const Subject *subject, const TrialResult *trial) {
    g_auto(LlcArgs) args = {0};
    if (trial->fault != FAULT_WRONG ||
        !llc_args_parse(subject->llc_args, &subject->toolchain, &args, NULL))
        return (MachineBlame){0};
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "", NULL);
    CheckOptions options = subject->check;
    options.cpu = args.cpu;
    options.wave_size = args.wave_size ? args.wave_size : options.wave_size;
    return machine_blame(LLVMGetNamedFunction(module, trial->function), &options, &trial->result,
                         compile_again, &(Compile){subject, text});
}
