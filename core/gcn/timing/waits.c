#include "core/gcn/timing/waits.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/isa/words.h"

#include <stdlib.h>
#include <string.h>

static const char *const split_names[QUEUE_COUNT] = {"loadcnt", "storecnt", "samplecnt", "bvhcnt",
                                                     "dscnt",   "kmcnt",    "expcnt"};

static const char *counter_name(unsigned queue, uint32_t features) {
    return features & GFX12                              ? split_names[queue]
           : queue == QUEUE_EXPORT                       ? "expcnt"
           : queue >= QUEUE_LDS                          ? "lgkmcnt"
           : queue == QUEUE_STORE && features & GFX10_UP ? "vscnt"
                                                         : "vmcnt";
}

unsigned wait_limit(unsigned queue, uint32_t features) {
    if (queue == QUEUE_EXPORT || (queue == QUEUE_BVH && features & GFX12))
        return 6;
    if (queue >= QUEUE_LDS && features & GFX9)
        return 14;
    return queue == QUEUE_SCALAR && features & GFX12 ? 30 : 62;
}

static void wait_for(const char *counter, uint64_t count, uint32_t features, uint8_t *waits) {
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
        if (!strcmp(counter_name(queue, features), counter) && count <= wait_limit(queue, features))
            waits[queue] = count;
}

void wait_decode(uint32_t bits, uint32_t features, uint8_t *waits) {
    bool is_new = features & GFX11_UP;
    // gfx12 keeps the instruction, as a wait for everything.
    if (features & GFX12)
        memset(waits, 0, QUEUE_COUNT);
    wait_for("vmcnt", is_new ? bits >> 10 & 63 : (bits & 15) | (bits >> 10 & 48), features, waits);
    wait_for("lgkmcnt", is_new ? bits >> 4 & 63 : bits >> 8 & (features & GFX9 ? 15 : 63), features,
             waits);
    if (!(features & GFX12))
        wait_for("expcnt", is_new ? bits & 7 : bits >> 4 & 7, features, waits);
}

// The number in "name(N)", or else -1.
static int64_t field(const char *text, const char *name) {
    const char *at = strstr(text, name);
    return at && at[strlen(name)] == '(' ? strtol(at + strlen(name) + 1, NULL, 0) : -1;
}

static Classes read_dependencies(const char *text) {
    static const struct {
        const char *name;
        unsigned mask;
        Classes class;
    } fields[] = {{"sa_sdst", 0x1, WAITS_SA_SDST},
                  {"va_vcc", 0x2, WAITS_VA_VCC},
                  {"vm_vsrc", 0x1c, WAITS_VM_VSRC},
                  {"va_sdst", 0xe00, WAITS_VA_SDST},
                  {"va_vdst", 0xf000, WAITS_VA_VDST}};
    int64_t bits;
    bool is_number = word_integer(text, &bits);
    Classes classes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (is_number ? !(bits & fields[i].mask) : !field(text, fields[i].name))
            classes |= fields[i].class;
    return classes;
}

static bool read_counters(const Instruction *instruction, uint32_t features, uint8_t *waits) {
    const char *name = instruction->opcode->name, *text = instruction->arguments;
    int64_t count;
    if (!text) { // "s_waitcnt_vscnt null, 0"
        wait_for(name + strlen("s_waitcnt_"), instruction->operands[1].integer, features, waits);
        return instruction->operands[0].kind == OPERAND_NONE;
    }
    bool is_number = word_integer(text, &count);
    if (!strcmp(name, "s_waitcnt")) {
        static const char *const counters[] = {"vmcnt", "lgkmcnt", "expcnt"};
        if (is_number || features & GFX12)
            wait_decode(is_number ? count : 0, features, waits);
        for (size_t i = 0; !is_number && !(features & GFX12) && i < G_N_ELEMENTS(counters); i++)
            wait_for(counters[i], field(text, counters[i]), features, waits);
        return true;
    }
    if (g_str_has_suffix(name, "cnt_dscnt")) {
        wait_for("dscnt", count & 63, features, waits);
        wait_for(strstr(name, "load") ? "loadcnt" : "storecnt", count >> 8 & 63, features, waits);
    } else if (is_number) {
        wait_for(name + strlen("s_wait_"), count, features, waits);
    }
    return is_number;
}

bool wait_read(const Instruction *instruction, uint32_t features, Issue *issue) {
    const char *name = instruction->opcode->name;
    if (!strcmp(name, "s_waitcnt_depctr") || !strcmp(name, "s_wait_alu")) {
        issue->classes |= read_dependencies(instruction->arguments);
        return true;
    }
    if (!strcmp(name, "s_wait_event"))
        return true;
    if (!strcmp(name, "s_wait_idle")) {
        issue->classes |= read_dependencies("0");
        memset(issue->waits, 0, QUEUE_COUNT);
    } else if (!read_counters(instruction, features, issue->waits)) {
        return false;
    }
    issue->classes |= IS_WAIT | (issue->waits[QUEUE_STORE] ? 0 : WAITS_STORES) |
                      (issue->waits[QUEUE_SCALAR] ? 0 : WAITS_SCALAR);
    if (!issue->waits[QUEUE_LOAD] && !issue->waits[QUEUE_LDS] && !issue->waits[QUEUE_EXPORT])
        issue->classes |= WAITS_FULLY;
    return true;
}

void wait_spell(GString *text, const uint8_t *waits, uint32_t features) {
    bool is_open = false;
    for (unsigned step = 0; step < QUEUE_COUNT; step++) {
        // vscnt has an instruction of its own, and so comes last.
        unsigned queue = step == QUEUE_COUNT - 1 ? QUEUE_STORE : step + (step >= QUEUE_STORE);
        const char *name = counter_name(queue, features);
        bool is_least = waits[queue] != NO_WAIT;
        for (unsigned other = 0; other < QUEUE_COUNT; other++)
            if (!strcmp(counter_name(other, features), name))
                is_least &=
                    waits[other] > waits[queue] || (waits[other] == waits[queue] && other >= queue);
        if (!is_least)
            continue;
        bool stands_alone = features & GFX12 || !strcmp(name, "vscnt");
        if (text->len && (stands_alone || !is_open))
            g_string_append(text, "; ");
        if (features & GFX12)
            g_string_append_printf(text, "s_wait_%s 0x%x", name, waits[queue]);
        else if (stands_alone)
            g_string_append_printf(text, "s_waitcnt_vscnt null, 0x%x", waits[queue]);
        else
            g_string_append_printf(text, "%s %s(%u)", is_open ? "" : "s_waitcnt", name,
                                   waits[queue]);
        is_open = true;
    }
}
