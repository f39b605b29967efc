// wavecheck run: executes one function of IR or machine code, over a wave or a whole launch.
#include "cli/command.h"
#include "cli/witness_file.h"
#include "core/llvm/inspect.h"
#include "core/llvm/names.h"
#include "core/llvm/target.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "core/wave/print.h"
#include "core/wave/verify.h"
#include "validator/launch/run.h"
#include "validator/machine/machine.h"
#include "validator/machine/stubs.h"
#include "validator/module/input.h"
#include "validator/module/match.h"
#include "validator/module/mir_stages.h"
#include "validator/refute/run.h"

#include <stdio.h>

typedef struct {
    char *function, *witness, *source, *cpu, *save, *grid, *group, *out;
    int wave_size, seed;
    gboolean traces, prints;
} Flags;

static void flags_clear(Flags *flags) {
    g_free(flags->function);
    g_free(flags->witness);
    g_free(flags->source);
    g_free(flags->cpu);
    g_free(flags->save);
    g_free(flags->grid);
    g_free(flags->group);
    g_free(flags->out);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool check_one_function(unsigned count, GError **error) {
    return count == 1 || fail_with(error, ERROR_BAD_INPUT,
                                   "there are %u functions; pick one with --function", count);
}

static LLVMValueRef pick_function(LLVMModuleRef module, const char *name, GError **error) {
    g_auto(FunctionPairs) functions = match_definitions(module);
    VEC_EACH (function, functions)
        if (name ? g_str_equal(function->name, name) : check_one_function(functions.count, error))
            return function->source;
    fail_with(error, ERROR_BAD_INPUT, "no function %s%sis defined", name ? name : "",
              name ? " " : "");
    return NULL;
}

static LLVMModuleRef parse_ir(const Input *input, LLVMContextRef context, const char *cpu,
                              GError **error) {
    if (input->kind != INPUT_IR) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: expected LLVM IR, MIR or AMDGPU assembly",
                  input->name);
        return NULL;
    }
    g_autoptr(LLVMModule) module = input_parse(input, context, NULL, error);
    return module && (!cpu || target_check_cpu(LLVMGetTarget(module), cpu, error))
               ? g_steal_pointer(&module)
               : NULL;
}

static ExitStatus print(const WaveProgram *program) {
    g_autofree char *fault = wave_verify(program);
    g_autoptr(GString) text = g_string_new(NULL);
    if (fault)
        g_string_printf(text, "internal error: %s\n", fault);
    else
        wave_print(program, text);
    fputs(text->str, stdout);
    return fault ? EXIT_UNDECIDED : EXIT_CLEAN;
}

static ExitStatus execute(const WaveProgram *program, const Flags *flags, const json_t *given,
                          GError **error) {
    g_auto(Witness) witness = {0};
    if (!given)
        witness = run_sample_witness(program, flags->seed, (LaneMask)bits_ones(program->wave_size));
    else if (!witness_from_json(program, given, true, &witness, error))
        return EXIT_BAD_INPUT;
    g_autoptr(json_t) used = flags->save ? witness_to_json(program, &witness) : NULL;
    if (used && !file_write_json(flags->save, used, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GString) text = g_string_new(NULL);
    bool returned = run_and_describe(program, &witness, flags->traces, text);
    fputs(text->str, stdout);
    return returned ? EXIT_CLEAN : EXIT_FOUND;
}

static ExitStatus launch(WaveProgram *program, const Flags *flags, const json_t *given,
                         GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    bool has_returned;
    if (!run_launch(program, (LaunchRequest){given, flags->seed, flags->save, flags->out}, text,
                    &has_returned, error))
        return EXIT_BAD_INPUT;
    fputs(text->str, stdout);
    return has_returned ? EXIT_CLEAN : EXIT_FOUND;
}

// `source` may be NULL.
static WaveProgram *lower_assembly(WaveInterface *interface, const Assembly *assembly,
                                   LLVMValueRef source, const Flags *flags, bool for_launch,
                                   GError **error) {
    const char *name = source ? value_name(source) : flags->function;
    if (!name && !check_one_function(assembly_function_count(assembly), error))
        return NULL;
    return machine_program(interface, assembly, name ? name : assembly_function_name(assembly, 0),
                           source, flags->wave_size, for_launch, error);
}

static WaveProgram *lower_ir(WaveInterface *interface, LLVMValueRef function, const Flags *flags,
                             const json_t *given, GError **error) {
    unsigned fixed = lower_wave_size(function, flags->cpu);
    unsigned asked =
        flags->wave_size ? flags->wave_size : json_integer_value(json_object_get(given, "wave"));
    bool has_lanes = lower_pair_wave_size(function, function, flags->cpu) != 1;
    unsigned wave_size = has_lanes && (asked == 32 || asked == 64) ? asked : fixed ? fixed : 64;
    LowerOptions options = {.wave_size = wave_size,
                            .cpu = flags->cpu,
                            .for_launch = witness_is_launch(given),
                            .undef_inputs = witness_has_undef(given)};
    return lower_function(interface, function, &options, error);
}

// Machine code that comes without IR has its arguments from its metadata.
static LLVMValueRef stub_kernel(const Assembly *assembly, LLVMContextRef context,
                                const Flags *flags, LLVMModuleRef *module, GError **error) {
    g_autoptr(Input) stubs = input_new("the code's metadata", machine_stubs(assembly), error);
    *module = stubs ? input_parse(stubs, context, NULL, error) : NULL;
    LLVMValueRef function = *module ? pick_function(*module, flags->function, error) : NULL;
    if (!function || is_kernel(function))
        return function;
    fail_with(error, ERROR_BAD_INPUT,
              "no metadata lists the arguments of %s; give its IR with --source",
              value_name(function));
    return NULL;
}

// Runs `code` if there is any, else `ir`. One of the two may be NULL.
static ExitStatus run_inputs(const Input *ir, const Input *code, const Flags *flags,
                             const json_t *given, GError **error) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = ir ? parse_ir(ir, context, flags->cpu, error) : NULL;
    LLVMValueRef function = module ? pick_function(module, flags->function, error) : NULL;
    if (ir ? !function : flags->cpu && !target_check_cpu("", flags->cpu, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Assembly) assembly = code ? input_assembly(code, module, flags->cpu, error) : NULL;
    if (code && !assembly)
        return EXIT_BAD_INPUT;
    bool launches = witness_is_launch(given);
    if (!ir && assembly_mir(assembly) &&
        (!(module = mir_stub_module(assembly, code->name, context, error)) ||
         !(function = pick_function(module, flags->function, error))))
        return EXIT_BAD_INPUT;
    if (launches && !function &&
        !(function = stub_kernel(assembly, context, flags, &module, error)))
        return EXIT_BAD_INPUT;
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(WaveProgram) program =
        assembly ? lower_assembly(interface, assembly, function, flags, launches, error)
                 : lower_ir(interface, function, flags, given, error);
    if (!program)
        return EXIT_BAD_INPUT;
    if (launches && !flags->prints)
        return launch(g_steal_pointer(&program), flags, given, error);
    return flags->prints ? print(program) : execute(program, flags, given, error);
}

// "4" or "4,2,1". The witness's reader checks the numbers.
static void set_sizes(json_t **witness, const char *key, const char *list) {
    if (!list)
        return;
    g_auto(GStrv) sizes = g_strsplit_set(list, ",x", -1);
    json_t *array = json_array();
    for (char **size = sizes; *size; size++)
        json_array_append_new(array, json_text(g_strstrip(*size)));
    *witness = *witness ? *witness : json_object();
    json_object_set_new(*witness, key, array);
}

static ExitStatus run_file(const char *path, const Flags *flags, GError **error) {
    g_autoptr(Input) input = input_read(path, error);
    g_autoptr(json_t) given =
        input && flags->witness ? witness_file_read(flags->witness, flags->function, error) : NULL;
    if (!input || (flags->witness && !given))
        return EXIT_BAD_INPUT;
    set_sizes(&given, "grid", flags->grid);
    set_sizes(&given, "group", flags->group);
    if (witness_is_launch(given) ? flags->traces : flags->out != NULL) {
        fail_with(error, ERROR_BAD_INPUT, "%s",
                  flags->out && !witness_is_launch(given)
                      ? "--out is for a launch; give --grid or --group"
                      : "--trace is for one wave, not for a launch");
        return EXIT_BAD_INPUT;
    }
    if (input->kind != INPUT_ASSEMBLY && input->kind != INPUT_MIR)
        return run_inputs(input, NULL, flags, given, error);
    g_autoptr(Input) source = flags->source ? input_read(flags->source, error) : NULL;
    return flags->source && !source ? EXIT_BAD_INPUT
                                    : run_inputs(source, input, flags, given, error);
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_auto(Flags) flags = {.seed = 1};
    const GOptionEntry entries[] = {
        TEXT_FLAG("witness", &flags.witness, "FILE",
                  "The inputs: a witness, a finding.json or validate's JSON"),
        TEXT_FLAG("grid", &flags.grid, "X,Y,Z", "Run a whole launch, of so many groups"),
        TEXT_FLAG("group", &flags.group, "X,Y,Z", "Run a whole launch, with groups of that size"),
        TEXT_FLAG("out", &flags.out, "DIR", "Write the launch's buffers there afterwards"),
        SWITCH_FLAG("trace", &flags.traces, "Show each block and each value"),
        SWITCH_FLAG("print", &flags.prints,
                    "Show the wave program and its caveats, and run nothing"),
        TEXT_FLAG("function", &flags.function, "NAME", "Which function, if there are several"),
        TEXT_FLAG("source", &flags.source, "FILE",
                  "The IR of the assembly, which names its inputs and results"),
        TEXT_FLAG("mcpu", &flags.cpu, "CPU", "The processor, such as gfx900"),
        INT_FLAG("wave", &flags.wave_size, "32|64", "The wave size"),
        INT_FLAG("seed", &flags.seed, "S", "Without a witness, draw the inputs from this seed (1)"),
        TEXT_FLAG("save-witness", &flags.save, "FILE", "Write the inputs there, to edit"),
        {0}};
    GError *error = NULL;
    if (!command_parse_flags(command, entries, &argc, &argv, &error))
        return command_fail(error);
    if (argc != 2)
        fail_with(&error, ERROR_BAD_INPUT, "run takes one file; see --help");
    if (flags.wave_size && flags.wave_size != 32 && flags.wave_size != 64)
        fail_with(&error, ERROR_BAD_INPUT, "--wave takes 32 or 64");
    if (flags.function && *flags.function == '@')
        memmove(flags.function, flags.function + 1, strlen(flags.function));
    ExitStatus status = error ? EXIT_BAD_INPUT : run_file(argv[1], &flags, &error);
    if (!error)
        return status;
    bool is_unsupported = g_error_matches(error, WAVECHECK_ERROR, ERROR_UNSUPPORTED);
    status = command_fail(error);
    return is_unsupported ? EXIT_UNDECIDED : status;
}

const Command command_run = {"run", "FILE",
                             "Execute IR, MIR or machine code, over a wave or a launch",
                             "wavecheck run after.ll --witness witness.json --trace", run};
