// wavecheck run: executes one function of IR or assembly over a wave.
#include "cli/command.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "validator/machine/machine.h"
#include "validator/module/input.h"
#include "validator/refute/run.h"

#include <stdio.h>

typedef struct {
    char *function, *witness, *source, *cpu, *save;
    int wave_size, seed;
    gboolean traces;
} Flags;

static void flags_clear(Flags *flags) {
    g_free(flags->function);
    g_free(flags->witness);
    g_free(flags->source);
    g_free(flags->cpu);
    g_free(flags->save);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

// A witness may also stand in a finding.json, or in what `validate --json` printed.
static json_t *read_witness(const char *path, const char *function, GError **error) {
    g_autoptr(GString) text = file_read(path, error);
    json_error_t problem;
    g_autoptr(json_t) json = text ? json_loadb(text->str, text->len, 0, &problem) : NULL;
    if (text && !json)
        fail_with(error, ERROR_BAD_INPUT, "%s:%d:%d: error: %s", path, problem.line, problem.column,
                  problem.text);
    const json_t *functions = json_object_get(json, "functions");
    json_t *found = functions                          ? NULL
                    : json_object_get(json, "witness") ? json_object_get(json, "witness")
                                                       : json;
    for (size_t i = 0; i < json_array_size(functions) && !json_is_object(found); i++) {
        const json_t *entry = json_array_get(functions, i);
        if (!function || json_array_size(functions) == 1 ||
            !g_strcmp0(json_text_at(entry, "name"), function))
            found = json_object_get(entry, "witness");
    }
    if (json_is_object(found))
        return json_incref(found);
    fail_with(error, ERROR_BAD_INPUT, "%s: error: there is no witness in it", path);
    return NULL;
}

static LLVMValueRef pick_function(LLVMModuleRef module, const char *name, GError **error) {
    LLVMValueRef found = NULL;
    unsigned count = 0;
    for (LLVMValueRef it = LLVMGetFirstFunction(module); it; it = LLVMGetNextFunction(it))
        if (!LLVMIsDeclaration(it) && (!name || it == LLVMGetNamedFunction(module, name)))
            found = it, count++;
    if (count > 1)
        fail_with(error, ERROR_BAD_INPUT, "there are %u functions; pick one with --function",
                  count);
    else if (!count)
        fail_with(error, ERROR_BAD_INPUT, "no function %s%sis defined", name ? name : "",
                  name ? " " : "");
    return count == 1 ? found : NULL;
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

static WaveProgram *lower_assembly(WaveInterface *interface, const Assembly *assembly,
                                   LLVMValueRef source, const Flags *flags, GError **error) {
    size_t length;
    const char *name = source ? LLVMGetValueName2(source, &length) : flags->function;
    if (name || assembly_function_count(assembly) == 1)
        return machine_program(interface, assembly,
                               name ? name : assembly_function_name(assembly, 0), source,
                               flags->wave_size, error);
    fail_with(error, ERROR_BAD_INPUT, "there are %u functions; pick one with --function",
              assembly_function_count(assembly));
    return NULL;
}

static WaveProgram *lower_ir(WaveInterface *interface, LLVMValueRef function, const Flags *flags,
                             const json_t *given, GError **error) {
    unsigned fixed = lower_wave_size(function, flags->cpu);
    unsigned asked =
        flags->wave_size ? flags->wave_size : json_integer_value(json_object_get(given, "wave"));
    unsigned wave_size = fixed != 1 && (asked == 32 || asked == 64) ? asked : fixed ? fixed : 64;
    return lower_function(interface, function, &(LowerOptions){.wave_size = wave_size}, error);
}

static ExitStatus run_file(const char *path, const Flags *flags, GError **error) {
    g_autoptr(Input) input = input_read(path, error);
    g_autoptr(json_t) given =
        input && flags->witness ? read_witness(flags->witness, flags->function, error) : NULL;
    bool is_assembly = input && input->kind == INPUT_ASSEMBLY;
    g_autoptr(Input) source =
        is_assembly && flags->source && !*error ? input_read(flags->source, error) : NULL;
    const Input *ir = is_assembly ? source : input;
    if (ir && ir->kind != INPUT_IR)
        fail_with(error, ERROR_BAD_INPUT, "%s: error: expected LLVM IR or AMDGPU assembly",
                  ir->name);
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = ir && !*error ? input_parse(ir, context, NULL, error) : NULL;
    LLVMValueRef function = module ? pick_function(module, flags->function, error) : NULL;
    g_autoptr(Assembly) assembly =
        is_assembly && !*error
            ? assembly_parse(input->text->str, input->text->len, input->name, flags->cpu, error)
            : NULL;
    if (*error)
        return EXIT_BAD_INPUT;
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(WaveProgram) program =
        assembly ? lower_assembly(interface, assembly, function, flags, error)
                 : lower_ir(interface, function, flags, given, error);
    return program ? execute(program, flags, given, error) : EXIT_BAD_INPUT;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_auto(Flags) flags = {.seed = 1};
    const GOptionEntry entries[] = {
        TEXT_FLAG("witness", &flags.witness, "FILE",
                  "The inputs: a witness, a finding.json or validate's JSON"),
        SWITCH_FLAG("trace", &flags.traces, "Show each block and each value"),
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
        fail_with(&error, ERROR_BAD_INPUT, "--wave is 32 or 64");
    ExitStatus status = error ? EXIT_BAD_INPUT : run_file(argv[1], &flags, &error);
    if (!error)
        return status;
    bool is_unsupported = g_error_matches(error, WAVECHECK_ERROR, ERROR_UNSUPPORTED);
    status = command_fail(error);
    return is_unsupported ? EXIT_UNDECIDED : status;
}

const Command command_run = {"run", "FILE", "Execute IR or assembly over a wave",
                             "wavecheck run after.ll --witness witness.json --trace", run};
