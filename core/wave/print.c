#include "core/wave/print.h"

#include <inttypes.h>

typedef struct {
    const WaveProgram *program;
    GString *text;
} Printer;

static void print_register(Printer out, Reg reg) {
    const WaveRegister *info = &out.program->registers.at[reg];
    if (!info->constant)
        g_string_append_printf(out.text, "%c%u", info->variable ? 'v' : 'r', reg);
    else if (info->unobservable)
        g_string_append_c(out.text, '_');
    else if (info->value >> 64)
        g_string_append_printf(out.text, "0x%" PRIx64 "%016" PRIx64, (uint64_t)(info->value >> 64),
                               (uint64_t)info->value);
    else
        g_string_append_printf(out.text, info->value < 10 ? "%" PRIu64 : "0x%" PRIx64,
                               (uint64_t)info->value);
}

static void print_registers(Printer out, const Reg *regs, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        g_string_append(out.text, i ? ", " : "");
        print_register(out, regs[i]);
    }
}

// Each as its value, its poison flag, and the object of a pointer.
static void print_scalars(Printer out, const WaveScalarVec *scalars) {
    VEC_EACH (scalar, *scalars) {
        g_string_append(out.text, " {");
        print_registers(out, (Reg[]){scalar->value, scalar->poison, scalar->object},
                        scalar->object ? 3 : 2);
        g_string_append_c(out.text, '}');
    }
}

static void print_call(Printer out, const WaveCall *call) {
    static const char *const reaches[] = {[REACH_NOTHING] = "nothing",
                                          [REACH_ARGUMENTS] = "its arguments",
                                          [REACH_EVERYTHING] = "everything",
                                          [REACH_GROUP] = "the group's memory"};
    g_string_append(out.text, out.program->interface->callees.at[call->callee].name);
    print_scalars(out, &call->arguments);
    g_string_append(out.text, call->results.count ? " ->" : "");
    print_scalars(out, &call->results);
    const char *kind = call->promise ? "promise" : call->is_event ? "event" : "function";
    g_string_append_printf(out.text, " [%s, reads %s, writes %s%s%s]", kind, reaches[call->reads],
                           reaches[call->writes], call->may_not_return ? ", may halt" : "",
                           call->may_unwind ? ", may unwind" : "");
}

static void print_access(Printer out, WaveAccess access) {
    static const char *const planes[PLANE_COUNT] = {[PLANE_DATA] = "data",
                                                    [PLANE_POISON] = "poison",
                                                    [PLANE_UNDEF] = "undef",
                                                    [PLANE_PROVENANCE] = "provenance",
                                                    [PLANE_FROM_UNDEF] = "from-undef"};
    g_string_append_printf(out.text, " [%s, %u bytes, region %u, alias class %u]",
                           planes[access.plane], access.bytes, access.region, access.alias_class);
}

static void print_immediate(Printer out, const WaveInst *inst) {
    static const char *const parts[PART_COUNT] = {"", " poison", " object"};
    const WaveProgram *program = out.program;
    const char *name = program->origins.at[inst->origin].name;
    switch (inst->op) {
    case OP_INPUT:
        g_string_append_printf(out.text, "%s%s",
                               program->interface->inputs.at[inst->imm / PART_COUNT].name,
                               parts[inst->imm % PART_COUNT]);
        break;
    case OP_LOAD:
    case OP_STORE:
        print_access(out, program->accesses.at[inst->imm]);
        break;
    case OP_CALL:
        print_call(out, &program->calls.at[inst->imm]);
        break;
    case OP_DISPUTED:
    case OP_UNDEFINED_IF:
    case OP_EXCLUDE_IF:
    case OP_UNSURE_IF:
    case OP_OVERLOOK_IF:
        g_string_append_printf(out.text, " [%s]", program->reasons.at[inst->imm]);
        break;
    default:
        if (inst->imm)
            g_string_append_printf(out.text, " [%u]", inst->imm);
        if (inst->op == OP_NAMED && name)
            g_string_append_printf(out.text, " ; %s", name);
    }
}

static void print_inst(Printer out, const WaveInst *inst) {
    g_string_append(out.text, "  ");
    if (inst->result) {
        print_register(out, inst->result);
        g_string_append_printf(out.text, ":%u = ", wave_width(out.program, inst->result));
    }
    g_autofree char *name = g_ascii_strdown(wave_ops[inst->op].name, -1);
    g_string_append_printf(out.text, "%s ", name);
    print_registers(out, inst->in, wave_ops[inst->op].operands);
    print_immediate(out, inst);
    g_string_append_c(out.text, '\n');
}

static void print_block(Printer out, uint32_t index) {
    const WaveBlock *block = &out.program->blocks.at[index];
    g_string_append_printf(out.text, "b%u:%s%s%s\n", index,
                           block->must_progress ? " [must progress]" : "", block->name ? " ; " : "",
                           block->name ? block->name : "");
    VEC_EACH (inst, block->insts)
        print_inst(out, inst);
    if (block->exit == EXIT_RETURN) {
        g_string_append(out.text, "  return");
        print_scalars(out, &out.program->results);
    } else if (block->exit == EXIT_JUMP) {
        g_string_append_printf(out.text, "  jump b%u", block->targets[0]);
    } else {
        g_string_append(out.text, "  branch ");
        print_register(out, block->condition);
        g_string_append_printf(out.text, ", b%u, b%u", block->targets[0], block->targets[1]);
    }
    g_string_append_c(out.text, '\n');
}

void wave_print(const WaveProgram *program, GString *text) {
    g_string_append_printf(text, "program %s, wave size %u\n", program->name, program->wave_size);
    VEC_EACH (caveat, program->caveats)
        g_string_append_printf(
            text, "caveat%s%s%s: %s\n", caveat->rules_out & NO_PROOF ? ", no proof" : "",
            caveat->rules_out & NO_WITNESS ? ", no witness" : "",
            caveat->rules_out & NO_WAVE_WITNESS        ? ", no wave witness"
            : caveat->rules_out & NO_LONE_WAVE_WITNESS ? ", no witness but a launch"
                                                       : "",
            caveat->what);
    VEC_EACH (index, program->nest->order)
        print_block((Printer){program, text}, *index);
}
