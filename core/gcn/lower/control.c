// Branches, the ends of a program, hardware registers, and instructions that change no value.
#include "core/gcn/isa/words.h"
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"
#include "core/gcn/lower/symbols.h"

#include <string.h>

enum { ON_ZERO = 1 << 16 }; // beside the location that a branch tests

static uint32_t successor(const Machine *m, unsigned index) {
    return wave_block_of(m, m->code->graph->successors[m->node].at[index]);
}

static void form_jump(Machine *m) {
    wave_jump(&m->builder, successor(m, 0));
}

static void form_branch(Machine *m) {
    int detail = m->row->detail;
    Location location = detail & ~ON_ZERO;
    Reg value = location == LOCATION_SCC ? read_location(m, location)
                                         : read_registers(m, location, m->wave_size / 32);
    bool on_zero = detail & ON_ZERO;
    if (location == LOCATION_SCC)
        wave_branch(&m->builder, value, successor(m, on_zero), successor(m, !on_zero));
    else
        wave_branch(&m->builder, is_zero(m, value), successor(m, !on_zero), successor(m, on_zero));
}

static void form_end_program(Machine *m) {
    const Signature *signature = m->signature;
    if (signature->convention == CONVENTION_FUNCTION || signature->results.count)
        fault_if(m, constant(m, 1, 1), "the wave ends instead of returning");
    else
        gcn_return(m);
}

// The reader took the target from the literals before. This makes sure that they reach the jump.
static void jump_far(Machine *m, Reg target) {
    const Instruction *all = m->code->instructions.at, *base = m->instruction;
    const CodeBlock *block = &m->code->blocks.at[m->code->graph->successors[m->node].at[0]];
    while (strcmp(base->opcode->name, "s_getpc_b64") != 0)
        base--;
    uint64_t address = block->first < block->end
                           ? all[block->first].address
                           : all[block->first - 1].address + all[block->first - 1].size;
    uint64_t expected = program_counter(m, base) + address - (base->address + base->size);
    unsure_if(m, bit_not(m, with_constant(m, OP_EQ, target, expected)),
              "a long branch to another place than its literals say");
    form_jump(m);
}

// Its low half counts down from the top, so that code must keep every bit.
static uint64_t return_address(const Machine *m, const Instruction *call) {
    return program_counter(m, call) + (uint32_t)(-4 * (call - m->code->instructions.at + 1));
}

// Of the function that the block belongs to, which was called by that instruction or from outside.
static Reg expected_return(Machine *m, uint32_t call, unsigned half) {
    return call == NO_NODE
               ? entry_value(m, RETURN_ADDRESS + half)
               : constant(m, 32, return_address(m, &m->code->instructions.at[call]) >> 32 * half);
}

static Reg is_return_address(Machine *m, Reg target, uint32_t call) {
    Reg is_equal = constant(m, 1, 1);
    for (unsigned i = 0; i < 2; i++) {
        Reg half = dword_of(m, target, i), expected = expected_return(m, call, i);
        if (half != expected)
            is_equal = both(m, is_equal, binary(m, OP_EQ, half, expected));
    }
    return is_equal;
}

void test_jump_target(Machine *m) {
    const CodeBlock *block = &m->code->blocks.at[m->node];
    Reg target = plain_operand(m, m->instruction->output_count, U64);
    Reg address = block->callee ? callee_address(m, block->callee) : 0;
    Reg is_taken = address         ? binary(m, OP_EQ, target, address)
                   : block->callee ? constant(m, 1, 0)
                                   : is_return_address(m, target, block->call);
    // A tail call leaves the return address in its registers, and its pointer may happen to equal
    // it.
    if (!block->callee && block->call == NO_NODE && !is_constant(m, is_taken, NULL))
        unsure_if(
            m,
            both(m, is_taken, is_return_address(m, read_registers(m, RETURN_ADDRESS, 2), NO_NODE)),
            "a jump that may be a return or a tail call");
    wave_branch(&m->builder, is_taken, successor(m, 0), successor(m, 1));
}

// The linker guessed the callee. This makes sure that its address reaches the call, and stands in
// for one that is not followed.
static void reach_callee(Machine *m, Reg target) {
    const CodeBlock *block = &m->code->blocks.at[m->node];
    if (!block->callee && block->calls_outside)
        fault_if(m, constant(m, 1, !gcn_outside_callee(m->function, NULL)),
                 "a call of an address at which the IR has no function");
    else if (!block->callee)
        gcn_unsupported(m, "an indirect call");
    else if (block->exit == LEAVES_PLAINLY && !block->calls_outside)
        gcn_unsupported(m, "a call to %s, whose code is not in the file,", block->callee);
    else if (block->exit == LEAVES_TOO_DEEP)
        unsure_if(m, constant(m, 1, 1), "calls that nest deeper than they are followed");
    else if (!block->is_tested)
        unsure_if(m, bit_not(m, binary(m, OP_EQ, target, callee_address(m, block->callee))),
                  "a call of another address than its symbol says");
    const OutsideCallee *outside = gcn_outside_callee(m->function, block->callee);
    if (block->calls_outside && outside)
        call_outside(m, outside, target);
}

// The callee's copy is the block's successor.
static void form_call(Machine *m) {
    expect_operands(m, 2);
    Reg target = plain_operand(m, 1, U64);
    write_scalar(m, operand_at(m, 0), constant(m, 64, return_address(m, m->instruction)));
    if (m->code->blocks.at[m->node].calls_outside && operand_at(m, 0)->location != RETURN_ADDRESS)
        fault_if(m, constant(m, 1, 1), "the return address is lost");
    reach_callee(m, target);
}

static void form_set_pc(Machine *m) {
    expect_operands(m, 1);
    Reg target = plain_operand(m, 0, U64);
    const CodeBlock *block = &m->code->blocks.at[m->node];
    if (block->exit == LEAVES_FAR) {
        jump_far(m, target);
        return;
    }
    if (block->callee || block->calls_outside)
        reach_callee(m, target);
    if (block->callee && !block->calls_outside) {
        if (block->exit == LEAVES_TO_CALLEE)
            form_jump(m);
        return;
    }
    bool is_inner = block->exit == LEAVES_TO_CALLER;
    if (!is_inner && m->signature->convention != CONVENTION_FUNCTION) {
        gcn_unsupported(m, "a computed jump");
        return;
    }
    if (block->calls_outside)
        target = read_registers(m, RETURN_ADDRESS, 2);
    fault_if(m, bit_not(m, is_return_address(m, target, is_inner ? block->call : NO_NODE)),
             "the return address is lost");
    (is_inner ? form_jump : gcn_return)(m);
}

static void form_get_pc(Machine *m) {
    expect_operands(m, 1);
    write_scalar(m, operand_at(m, 0), constant(m, 64, program_counter(m, m->instruction)));
}

static void form_trap(Machine *m) {
    fault_if(m, constant(m, 1, 1), "a trap");
}

typedef struct {
    char name[32];
    unsigned low, width;
} HardwareField;

// "hwreg(HW_REG_MODE, 4, 2)" or "hwreg(HW_REG_MODE)"
static HardwareField hardware_field(Machine *m, const Operand *operand) {
    g_auto(GStrv) words = g_strsplit_set(operand->text, "(,)", 5);
    unsigned count = g_strv_length(words);
    int64_t low = 0, width = 32;
    HardwareField result = {"", 0, 32};
    if (count < 3 || strcmp(words[0], "hwreg") != 0 ||
        (count > 3 && (count < 5 || !word_integer(g_strstrip(words[2]), &low) ||
                       !word_integer(g_strstrip(words[3]), &width))) ||
        low < 0 || low > 31 || width < 1 || width > 32 - low) {
        gcn_unsupported(m, "operand '%s'", operand->text);
        return result;
    }
    g_strlcpy(result.name, words[1], sizeof result.name);
    result.low = low;
    result.width = width;
    return result;
}

static bool is_float_mode(const Machine *m, const HardwareField *selected) {
    uint32_t known = 0xff | 1 << MODE_FP16_OVERFLOW |
                     (m->features & GFX12 ? 0 : 1 << MODE_DX10_CLAMP | 1 << MODE_IEEE);
    return (!strcmp(selected->name, "HW_REG_MODE") ||
            !strcmp(selected->name, "HW_REG_WAVE_MODE")) &&
           !(bits_ones(selected->width) << selected->low & ~(Bits)known);
}

static void form_get_register(Machine *m) {
    expect_operands(m, 2);
    HardwareField selected = hardware_field(m, operand_at(m, 1));
    Reg value = read_location(m, LOCATION_MODE);
    if (g_str_has_suffix(selected.name, "MEM_BASES"))
        value = constant(m, 32, LDS_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48);
    else if (!is_float_mode(m, &selected))
        gcn_unsupported(m, "%s", operand_at(m, 1)->text);
    write_scalar(m, operand_at(m, 0), widen(m, field(m, value, selected.low, selected.width), 32));
}

static void set_mode(Machine *m, unsigned low, unsigned width, Reg value) {
    write_location(
        m, LOCATION_MODE,
        replace_field(m, read_location(m, LOCATION_MODE), low, field(m, value, 0, width)));
}

static void form_set_register(Machine *m) {
    expect_operands(m, 2);
    HardwareField selected = hardware_field(m, operand_at(m, 0));
    if (is_float_mode(m, &selected))
        set_mode(m, selected.low, selected.width, plain_operand(m, 1, U32));
    else if (strstr(selected.name, "FLAT_SCR_") && selected.width == 32 && m->features & GFX10)
        write_registers(m, LOCATION_FLAT_SCRATCH + g_str_has_suffix(selected.name, "_HI"),
                        plain_operand(m, 1, U32));
    else if (!strstr(selected.name, "SCHED_MODE")) // which changes no value
        gcn_unsupported(m, "%s", operand_at(m, 0)->text);
}

// `detail` is the first of its four bits.
static void form_set_mode(Machine *m) {
    expect_operands(m, 1);
    set_mode(m, m->row->detail, 4, plain_operand(m, 0, U32));
}

// A wave that has given up its VGPRs can only end.
static void form_send_message(Machine *m) {
    if (strcmp(operand_at(m, 0)->text, "sendmsg(MSG_DEALLOC_VGPRS)") != 0)
        gcn_unsupported(m, "%s", operand_at(m, 0)->text);
    const Instruction *next = m->instruction, *last = &VEC_LAST(m->code->instructions);
    while (next < last && is_scalar_unit(next) &&
           !(next->opcode->traits & (BRANCHES | NEVER_FALLS | CALLS)))
        next++;
    if (strcmp(next->opcode->name, "s_endpgm") != 0)
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF,
                        "the wave goes on after it has given up its VGPRs");
}

// `detail` is the WaveBarrier. In a proof, each lane has its own view of memory.
static void form_barrier(Machine *m) {
    if (m->instruction->operand_count && (uint16_t)operand_at(m, 0)->integer != UINT16_MAX)
        gcn_unsupported(m, "another barrier than the group's");
    wave_synchronize(&m->builder, OP_BARRIER, m->row->detail);
    wave_add_caveat(&m->builder, CAVEAT_CONCURRENCY, NO_PROOF,
                    "no proof covers what lanes exchange across a barrier");
}

// No debugger is attached.
static void form_debug_branch(Machine *m) {
    wave_branch(&m->builder, constant(m, 1, 0), successor(m, 0), successor(m, 1));
}

// Any value, the same in all lanes.
static void form_clock(Machine *m) {
    const Operand *destination = operand_at(m, 0);
    if (m->instruction->operand_count > 1 &&
        strcmp(operand_at(m, 1)->text, "sendmsg(MSG_RTN_GET_REALTIME)") != 0)
        gcn_unsupported(m, "%s", operand_at(m, 1)->text);
    unsigned width = type_width(m->row->types[0]);
    Reg time = wave_emit(&m->builder, OP_CHOICE, width, wave_choice_imm(CHOICE_FREEZE, 0),
                         constant(m, width, 0), constant(m, 1, 1), 0);
    write_scalar(m, destination, binary(m, OP_READ_LANE, time, constant(m, 32, 0)));
}

static void form_nothing(Machine *m) {
    m->issue->used_modifiers = UINT32_MAX;
}

// clang-format off
#define NOTHING(names, targets) SPECIAL(names, targets, form_nothing, 0, 0, NO_TYPE)

static const Row rows[] = {
    SPECIAL("s_branch", ALL_GFX, form_jump, 0, 0, NO_TYPE),
    SPECIAL("s_cbranch_scc0", ALL_GFX, form_branch, LOCATION_SCC | ON_ZERO, 0, NO_TYPE),
    SPECIAL("s_cbranch_scc1", ALL_GFX, form_branch, LOCATION_SCC, 0, NO_TYPE),
    SPECIAL("s_cbranch_vccz", ALL_GFX, form_branch, LOCATION_VCC | ON_ZERO, 0, NO_TYPE),
    SPECIAL("s_cbranch_vccnz", ALL_GFX, form_branch, LOCATION_VCC, 0, NO_TYPE),
    SPECIAL("s_cbranch_execz", ALL_GFX, form_branch, LOCATION_EXEC | ON_ZERO, 0, NO_TYPE),
    SPECIAL("s_cbranch_execnz", ALL_GFX, form_branch, LOCATION_EXEC, 0, NO_TYPE),
    SPECIAL("s_cbranch_cdbgsys s_cbranch_cdbguser s_cbranch_cdbgsys_or_user s_cbranch_cdbgsys_and_user", UP_TO_GFX11, form_debug_branch, 0, 0, NO_TYPE),
    SPECIAL("s_endpgm", ALL_GFX, form_end_program, 0, 0, NO_TYPE),
    SPECIAL("s_setpc_b64", ALL_GFX, form_set_pc, 0, 0, NO_TYPE),
    SPECIAL("s_swappc_b64", ALL_GFX, form_call, 0, 0, U64),
    SPECIAL("s_getpc_b64", ALL_GFX, form_get_pc, 0, 0, U64),
    SPECIAL("s_trap s_code_end v_illegal", ALL_GFX, form_trap, 0, 0, NO_TYPE),

    SPECIAL("s_getreg_b32", ALL_GFX, form_get_register, 0, 0, U32),
    SPECIAL("s_setreg_b32 s_setreg_imm32_b32", ALL_GFX, form_set_register, 0, 0, NO_TYPE),
    SPECIAL("s_round_mode", GFX10_UP, form_set_mode, MODE_ROUND_32, 0, NO_TYPE),
    SPECIAL("s_denorm_mode", GFX10_UP, form_set_mode, MODE_DENORMALS_32, 0, NO_TYPE),
    SPECIAL("s_memtime s_memrealtime s_sendmsg_rtn_b64", ALL_GFX, form_clock, 0, 0, U64),
    SPECIAL("s_sendmsg_rtn_b32", GFX11_UP, form_clock, 0, 0, U32),
    SPECIAL("s_sendmsg", GFX11_UP, form_send_message, 0, 0, NO_TYPE),
    SPECIAL("s_barrier", ALL_GFX, form_barrier, BARRIER_GROUP, 0, NO_TYPE),
    SPECIAL("s_barrier_signal", GFX12, form_barrier, BARRIER_SIGNAL, 0, NO_TYPE),
    SPECIAL("s_barrier_wait", GFX12, form_barrier, BARRIER_WAIT, 0, NO_TYPE),

    SPECIAL("s_dcache_inv", ALL_GFX, scalar_cache_invalidate, 0, 0, NO_TYPE),

    // Timing and the other caches have no model: every instruction completes before the next.
    NOTHING("s_nop v_nop s_sleep s_setprio s_waitcnt s_icache_inv", ALL_GFX),
    NOTHING("s_wakeup s_incperflevel s_decperflevel s_ttracedata s_atc_probe s_atc_probe_buffer ds_nop", ALL_GFX),
    NOTHING("s_ttracedata_imm s_version v_pipeflush", GFX10_UP),
    NOTHING("s_sleep_var s_buffer_prefetch_data", GFX12),
    NOTHING("v_clrexcp s_dcache_wb s_dcache_wb_vol s_dcache_inv_vol", GFX9_10),
    NOTHING("s_waitcnt_vscnt s_waitcnt_vmcnt s_waitcnt_lgkmcnt s_waitcnt_expcnt s_waitcnt_depctr", GFX10_UP),
    NOTHING("s_clause s_inst_prefetch s_set_inst_prefetch_distance s_delay_alu s_wait_idle", GFX10_UP),
    NOTHING("s_wait_alu s_wait_loadcnt s_wait_storecnt s_wait_dscnt s_wait_kmcnt s_wait_expcnt", GFX12),
    NOTHING("s_wait_samplecnt s_wait_bvhcnt s_wait_loadcnt_dscnt s_wait_storecnt_dscnt", GFX12),
    NOTHING("global_inv global_wb global_wbinv", GFX12),
    NOTHING("s_prefetch_data s_prefetch_inst s_prefetch_data_pc_rel s_prefetch_inst_pc_rel", GFX12),
    NOTHING("buffer_wbinvl1 buffer_wbinvl1_vol buffer_wbl2 buffer_invl2 buffer_inv", GFX9),
    NOTHING("buffer_gl0_inv buffer_gl1_inv s_gl1_inv", GFX10 | GFX11),
};
// clang-format on

void add_control_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
