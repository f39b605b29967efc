// Every opcode that LLVM's disassembler knows: how many have a meaning, and that the table of
// opcodes lists just the registers which that meaning reads and writes. `--list` prints those that
// have none.
#include "core/gcn/isa/effects.h"
#include "core/gcn/isa/target.h"
#include "core/gcn/lower/lower.h"
#include "core/gcn/read/disassemble.h"
#include "tests/support/test.h"

#include <string.h>

static const char *const processors[] = {"gfx942", "gfx950", "gfx1100", "gfx1201"};

// The fixed bits of an encoding's first dword, and the bits that hold its opcode and choose among
// its forms. The ISA, "Microcode Formats".
typedef struct {
    uint32_t targets, fixed;
    unsigned low, width;
} Format;

// clang-format off
static const Format formats[] = {
    {ALL_GFX, 0x80000804, 23, 7}, {ALL_GFX, 0xbe800004, 8, 8}, {ALL_GFX, 0xbe800000, 8, 8},
    {ALL_GFX, 0xbe800083, 8, 8}, {ALL_GFX, 0xbf000804, 16, 7}, {ALL_GFX, 0xbf800000, 16, 7},
    {ALL_GFX, 0xbf800001, 16, 7}, {ALL_GFX, 0xb0003801, 23, 5},                               // scalar
    {ALL_GFX, 0x00002108, 25, 6}, {ALL_GFX, 0x7e000108, 9, 8}, {ALL_GFX, 0x7e000000, 9, 8},
    {ALL_GFX, 0x7c002108, 17, 8},                                                             // vector
    {GFX9, 0xd0000000, 16, 10}, {GFX11_UP, 0xd4000000, 16, 10}, {GFX11_UP, 0xd400007e, 16, 10},
    {GFX9, 0xd3804000, 16, 7}, {GFX11_UP, 0xcc000000, 14, 9},                                 // VOP3, VOP3P
    {GFX9, 0xc0000004, 16, 10}, {GFX11_UP, 0xf4000004, 13, 13}, {ALL_GFX, 0xd8000000, 16, 10}, // SMEM, LDS
    {UP_TO_GFX11, 0xdc000000, 14, 11}, {UP_TO_GFX11, 0xe0000000, 18, 8}, {UP_TO_GFX11, 0xe8000000, 15, 4},
    {GFX12, 0xec00007c, 14, 12}, {GFX12, 0xec000004, 14, 12}, {GFX12, 0xc4000000, 14, 8},     // memory
};

// Second dwords: for one to three sources in VGPRs or SGPRs, and for memory.
static const uint32_t operands[] = {
    0, 0x108, 0x22108, 0x4822108, 0x1c822108, 0x18022108, 0x1a82108, 0x1108, 0x401108, 0x1004, 0x4,
    0x7f0000, 0x7c0000, 0x100000, 0x800000,
};
// clang-format on

typedef struct {
    const char *cpu;
    unsigned wave_size;
    GHashTable *is_modelled; // by Opcode
} Census;

static bool in_ranges(const RegisterRanges *ranges, Location location) {
    for (const RegisterRange *range = ranges->at; range < ranges->at + ranges->count; range++)
        if (location - range->first < range->count)
            return true;
    return false;
}

static void check_effects(const Census *census, const Instruction *instruction,
                          const WaveProgram *program, const GcnTrace *trace) {
    Effects effects =
        instruction_effects(instruction, gcn_target_features(census->cpu), census->wave_size);
    bool is_read[LOCATION_SHADOW] = {0}, is_written[LOCATION_SHADOW] = {0}, is_traced = false;
    VEC_EACH (write, *trace) {
        if (program->origins.at[write - trace->at].line != instruction->line || !write->count)
            continue;
        is_traced = true;
        for (unsigned i = 0; write->kind == WRITE_REGISTER &&
                             write->location + i < LOCATION_SHADOW && i < write->count;
             i++)
            is_written[write->location + i] = true;
        VEC_EACH (location, write->reads)
            is_read[MIN(*location, LOCATION_SHADOW - 1)] |= *location < LOCATION_SHADOW;
    }
    // The trace leaves out exec as a mask, and MODE.
    for (Location location = 0; location < LOCATION_SHADOW; location++) {
        bool is_hidden = location == LOCATION_MODE || location - LOCATION_EXEC < 2;
        g_autofree char *name = is_read[location] != in_ranges(&effects.uses, location) ||
                                        is_written[location] != in_ranges(&effects.defs, location)
                                    ? location_name(location, 1)
                                    : NULL;
        if (name && location != LOCATION_MODE &&
            is_written[location] != in_ranges(&effects.defs, location))
            fail_msg("%s on %s: the table is wrong on whether it writes %s", instruction->text,
                     census->cpu, name);
        if (name && is_traced && !is_hidden &&
            is_read[location] != in_ranges(&effects.uses, location))
            fail_msg("%s on %s: the table is wrong on whether it reads %s", instruction->text,
                     census->cpu, name);
    }
}

// m0 is set so that an instruction which needs it to be known has it.
static bool has_meaning(const Census *census, const char *code) {
    g_autofree char *text = g_strdup_printf(
        "f:\ns_mov_b32 m0, -1\n%s%s\nnext:\ns_endpgm\n.Lfunc_end0:\n.set f.private_seg_size, 0\n",
        code, g_str_has_prefix(code, "s_set_gpr_idx_on") ? "\ns_set_gpr_idx_off" : "");
    g_autoptr(Assembly) assembly = assembly_parse(text, strlen(text), "opcode", census->cpu, NULL);
    FunctionRequest request = {"f", .wave_size = census->wave_size, .as_written = true};
    g_autoptr(GcnFunction) function =
        assembly ? gcn_function_read(assembly, request, NULL, NULL) : NULL;
    if (!function)
        return false;
    g_autoptr(WaveInterface) interface = wave_interface_new();
    GcnTrace trace = {0};
    GcnOptions options = {{.wave_size = census->wave_size, .stack_pointer = USUAL_STACK_POINTER},
                          .trace = &trace};
    g_autoptr(WaveProgram) program = gcn_lower(interface, function, &options, NULL);
    const Instruction *instruction = &function->code->instructions.at[1];
    if (program && !(instruction->opcode->traits & (INDEXES | NEVER_FALLS)))
        check_effects(census, instruction, program, &trace);
    gcn_trace_clear(&trace);
    return program;
}

static void count_instruction(Census *census, const char *code) {
    g_autofree char *copy = g_strdup(code);
    InstructionVec decoded = {0};
    instruction_decode(copy, &(Instruction){0}, &decoded);
    const Opcode *opcode = decoded.at[0].opcode;
    VEC_FREE(decoded);
    if (*code == '.' || opcode->traits & GRAPHICS ||
        g_hash_table_lookup(census->is_modelled, opcode))
        return;
    assert_int_not_equal(opcode->unit, UNIT_UNKNOWN);
    g_autofree char *branch = g_strdup_printf(
        "%.*s next", (int)(strrchr(code, ' ') ? strrchr(code, ' ') - code : 0), code);
    g_hash_table_insert(
        census->is_modelled, (Opcode *)opcode,
        GINT_TO_POINTER(has_meaning(census, opcode->traits & BRANCHES ? branch : code)));
}

static void count_format(Census *census, const Format *format) {
    bool has_second_dword = format->fixed >= 0xc0000000;
    for (uint32_t bits = 0; bits < 1u << format->width; bits++)
        for (size_t i = 0; i < (has_second_dword ? G_N_ELEMENTS(operands) : 1); i++) {
            // What follows the instruction reads as s_nop.
            uint32_t words[] = {format->fixed | bits << format->low,
                                has_second_dword ? operands[i] : 0xbf800000, 0};
            Encoded encoded = {census->cpu, census->wave_size, (const uint8_t *)words,
                               .size = sizeof words, .is_well_formed = true};
            GStringChunk *strings = g_string_chunk_new(256);
            StatementVec statements = {0};
            assert_true(disassemble(&encoded, strings, &statements, NULL));
            count_instruction(census, statements.at[0].code);
            VEC_FREE(statements);
            g_string_chunk_free(strings);
        }
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Opcode *)a)->name, ((const Opcode *)b)->name);
}

// Returns the share that has a meaning.
static double take_census(const char *cpu, bool lists) {
    uint32_t features = gcn_target_features(cpu);
    g_autoptr(GHashTable) is_modelled = g_hash_table_new(NULL, NULL);
    // Opcodes for exec come in both sizes.
    for (unsigned wave_size = features & GFX9 ? 64 : 32; wave_size <= 64; wave_size *= 2)
        for (const Format *format = formats; format < formats + G_N_ELEMENTS(formats); format++)
            if (format->targets & features &&
                (wave_size == 32 || features & GFX9 || format->fixed >> 30 == 2))
                count_format(&(Census){cpu, wave_size, is_modelled}, format);
    g_autoptr(GList) opcodes = g_list_sort(g_hash_table_get_keys(is_modelled), by_name);
    unsigned all = g_hash_table_size(is_modelled), modelled = 0;
    g_autoptr(GString) missing = g_string_new(NULL);
    for (GList *at = opcodes; at; at = at->next)
        if (g_hash_table_lookup(is_modelled, at->data))
            modelled++;
        else
            g_string_append_printf(missing, " %s", ((const Opcode *)at->data)->name);
    assert_in_range(all, 950, 1500);
    if (lists)
        printf("%s: %u of %u opcodes have a model, %.1f%%. These have none:%s\n", cpu, modelled,
               all, 100.0 * modelled / all, missing->str);
    return (double)modelled / all;
}

TEST(opcodes_have_meanings_and_exact_effects) {
    for (size_t i = 0; i < G_N_ELEMENTS(processors); i++)
        assert_true(take_census(processors[i], false) >= 0.95);
}

static unsigned counters_of(const char *code) {
    g_autofree char *copy = g_strdup(code);
    InstructionVec decoded = {0};
    assert_true(instruction_decode(copy, &(Instruction){0}, &decoded));
    unsigned counters = instruction_effects(decoded.at, GFX12, 32).counters;
    VEC_FREE(decoded);
    return counters;
}

TEST(counters_follow_the_unit_and_the_result) {
    assert_int_equal(counters_of("global_load_b32 v0, v[0:1], off"), COUNTER_LOAD);
    assert_int_equal(counters_of("global_atomic_add_u32 v[0:1], v2, off"), COUNTER_STORE);
    assert_int_equal(counters_of("buffer_atomic_add_u32 v0, off, s[0:3], null th:TH_ATOMIC_RETURN"),
                     COUNTER_LOAD);
    assert_int_equal(counters_of("buffer_load_dword off, s[0:3], 0 lds"), COUNTER_LOAD);
    assert_int_equal(counters_of("flat_store_b32 v[0:1], v2"), COUNTER_STORE | COUNTER_LDS);
    assert_int_equal(counters_of("ds_bpermute_b32 v0, v1, v2"), COUNTER_LDS);
    assert_int_equal(counters_of("s_load_b32 s0, s[0:1], 0x0"), COUNTER_SCALAR);
    assert_int_equal(counters_of("image_sample v0, v0, s[0:7], s[8:11] dmask:0x1"), COUNTER_SAMPLE);
    assert_int_equal(counters_of("v_add_f32_e32 v0, v1, v2"), 0);
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "--list")) {
        for (size_t i = 0; i < G_N_ELEMENTS(processors); i++)
            take_census(processors[i], true);
        return 0;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(opcodes_have_meanings_and_exact_effects),
                                       cmocka_unit_test(counters_follow_the_unit_and_the_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
