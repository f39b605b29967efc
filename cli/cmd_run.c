// wavecheck run: executes one function of IR or assembly over a wave.
#include "cli/command.h"
#include "core/llvm/names.h"
#include "core/llvm/target.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "core/wave/print.h"
#include "core/wave/verify.h"
#include "validator/machine/machine.h"
#include "validator/module/input.h"
#include "validator/module/match.h"
#include "validator/refute/run.h"

#include <stdio.h>

typedef struct {
    char *function, *witness, *source, *cpu, *save;
    int wave_size, seed;
    gboolean traces, prints;
} Flags;

static void flags_clear(Flags *flags) {
    g_free(flags->function);
    g_free(flags->witness);
    g_free(flags->source);
    g_free(flags->cpu);
    g_free(flags->save);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

// The first of `validate --json`'s functions that fits and has a witness.
static json_t *witness_of_function(const json_t *functions, const char *name) {
    size_t i;
    json_t *entry;
    json_array_foreach (functions, i, entry) {
        bool fits = !name || json_array_size(functions) == 1 ||
                    g_str_equal(text_or_empty(entry, "name"), name);
        if (fits && json_is_object(json_object_get(entry, "witness")))
            return json_object_get(entry, "witness");
    }
    return NULL;
}

// A witness may also stand in a finding.json, or in what `validate --json` printed.
static json_t *read_witness(const char *path, const char *function, GError **error) {
    g_autoptr(json_t) json = file_read_any_json(path, error);
    const json_t *functions = json_object_get(json, "functions");
    json_t *member = json_object_get(json, "witness");
    json_t *found = functions ? witness_of_function(functions, function) : member ? member : json;
    if (json_is_object(found))
        return json_incref(found);
    fail_with(error, ERROR_BAD_INPUT, "%s: error: there is no witness in it",
              file_display_name(path));
    return NULL;
}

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
        fail_with(error, ERROR_BAD_INPUT, "%s: error: expected LLVM IR or AMDGPU assembly",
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

// `source` may be NULL.
static WaveProgram *lower_assembly(WaveInterface *interface, const Assembly *assembly,
                                   LLVMValueRef source, const Flags *flags, GError **error) {
    const char *name = source ? value_name(source) : flags->function;
    if (!name && !check_one_function(assembly_function_count(assembly), error))
        return NULL;
    return machine_program(interface, assembly, name ? name : assembly_function_name(assembly, 0),
                           source, flags->wave_size, error);
}

static WaveProgram *lower_ir(WaveInterface *interface, LLVMValueRef function, const Flags *flags,
                             const json_t *given, GError **error) {
    unsigned fixed = lower_wave_size(function, flags->cpu);
    unsigned asked =
        flags->wave_size ? flags->wave_size : json_integer_value(json_object_get(given, "wave"));
    bool has_lanes = lower_pair_wave_size(function, function, flags->cpu) != 1;
    unsigned wave_size = has_lanes && (asked == 32 || asked == 64) ? asked : fixed ? fixed : 64;
    LowerOptions options = {
        .wave_size = wave_size, .cpu = flags->cpu, .undef_inputs = witness_has_undef(given)};
    return lower_function(interface, function, &options, error);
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
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(WaveProgram) program =
        assembly ? lower_assembly(interface, assembly, function, flags, error)
                 : lower_ir(interface, function, flags, given, error);
    if (!program)
        return EXIT_BAD_INPUT;
    return flags->prints ? print(program) : execute(program, flags, given, error);
}

static ExitStatus run_file(const char *path, const Flags *flags, GError **error) {
    g_autoptr(Input) input = input_read(path, error);
    g_autoptr(json_t) given =
        input && flags->witness ? read_witness(flags->witness, flags->function, error) : NULL;
    if (!input || (flags->witness && !given))
        return EXIT_BAD_INPUT;
    if (input->kind != INPUT_ASSEMBLY)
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

const Command command_run = {"run", "FILE", "Execute IR or assembly over a wave",
                             "wavecheck run after.ll --witness witness.json --trace", run};
