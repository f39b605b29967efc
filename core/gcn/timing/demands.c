#include "core/gcn/timing/demands.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/timing/waits.h"
#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/llvm/module.h"

#include <llvm-c/Target.h>
#include <string.h>

// AMDGPUUsage, "Address Spaces".
enum {
    GENERIC = 0,
    REGION = 2,
    LOCAL = 3,
    CONSTANT = 4,
    PRIVATE = 5,
    CONSTANT_32 = 6,
    FAT_POINTER = 7
};
enum { FENCE = 0, SEVERAL = NO_NODE - 1 };

typedef struct {
    const Setup *setup;
    GroupMode mode;
    bool is_one_wave;
    LLVMValueRef function;
    Demands demands;    // until the end, with fences among them
    Graph *graph;       // without the edges that constants rule out
    const Graph *whole; // with them
    IndexVec order;
    uint32_t *firsts, *ends; // each block's demands
    LLVMValueRef lds_object;
    GHashTable *scope_names; // by sync_scope_of()
    GHashTable *lds_globals; // those that the function accesses
    uint64_t lds_bytes;      // of those
    uint64_t least_alloca;   // in bytes; 0 if there is none
} Reader;

// A gather or a scatter has a vector of pointers.
static LLVMTypeRef lane_type(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static unsigned spaces_of(Reader *reader, LLVMValueRef pointer) {
    if (LLVMGetTypeKind(lane_type(pointer)) != LLVMPointerTypeKind)
        return 0;
    unsigned space = LLVMGetPointerAddressSpace(lane_type(pointer));
    reader->demands.has_buffers |= space >= FAT_POINTER;
    return space == GENERIC                      ? IN_GLOBAL | IN_LDS
           : space == LOCAL                      ? IN_LDS
           : space == PRIVATE || space == REGION ? 0
                                                 : IN_GLOBAL;
}

static bool is_constant_space(LLVMValueRef pointer) {
    unsigned space = LLVMGetPointerAddressSpace(lane_type(pointer));
    return space == CONSTANT || space == CONSTANT_32;
}

static bool is_invariant(LLVMValueRef access, LLVMValueRef pointer) {
    LLVMValueRef base = underlying_object(pointer);
    return is_constant_space(pointer) || is_constant_space(base) || is_constant_global(base) ||
           metadata_named(access, "invariant.load");
}

// AMDGPUUsage, "Memory Scopes".
static Reach scope_of(const Reader *reader, LLVMValueRef instruction, bool *is_one_space) {
    static const struct {
        const char *name;
        Reach scope;
    } scopes[] = {{"singlethread", WITHIN_WAVE},
                  {"wavefront", WITHIN_WAVE},
                  {"workgroup", WITHIN_WORKGROUP},
                  {"cluster", WITHIN_AGENT},
                  {"agent", WITHIN_AGENT}};
    // Printing takes time in proportion to the function, and is the only way to a scope's name.
    void *key = GUINT_TO_POINTER(sync_scope_of(instruction));
    if (!g_hash_table_contains(reader->scope_names, key)) {
        g_autofree char *text = value_text(instruction);
        const char *start = g_strrstr(text, " syncscope(\"");
        start = start ? start + strlen(" syncscope(\"") : "";
        g_hash_table_insert(reader->scope_names, key, g_strndup(start, strcspn(start, "\"")));
    }
    const char *name = g_hash_table_lookup(reader->scope_names, key);
    *is_one_space = g_str_has_suffix(name, "one-as");
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++)
        if (g_str_has_prefix(name, scopes[i].name))
            return scopes[i].scope == WITHIN_WORKGROUP && reader->is_one_wave ? WITHIN_WAVE
                                                                              : scopes[i].scope;
    return WITHIN_SYSTEM;
}

// The spaces that a fence's tags name. AMDGPUUsage, "Fence and Address Spaces".
static unsigned tagged_spaces(LLVMValueRef tags) {
    if (!tags || !LLVMIsAMDNode(tags))
        return 0;
    LLVMValueRef prefix = node_operand(tags, 0), space = node_operand(tags, 1);
    if (node_is_string(prefix, "amdgpu-synchronize-as") || node_is_string(prefix, "amdgpu-as"))
        return node_is_string(space, "local")    ? IN_LDS
               : node_is_string(space, "global") ? IN_GLOBAL
                                                 : 0;
    unsigned spaces = 0;
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(tags); i++)
        if (node_operand(tags, i) != tags)
            spaces |= tagged_spaces(node_operand(tags, i));
    return spaces;
}

static void read_ordering(Reader *reader, Demand *demand, LLVMAtomicOrdering ordering) {
    LLVMValueRef instruction = demand->instruction;
    bool is_one_space;
    Reach scope = scope_of(reader, instruction, &is_one_space);
    if (demand->spaces == IN_LDS && scope > WITHIN_WORKGROUP)
        scope = reader->is_one_wave ? WITHIN_WAVE : WITHIN_WORKGROUP;
    uint32_t features = reader->setup->features;
    Reach spread = scope == WITHIN_WORKGROUP ? WITHIN_SPREAD_WORKGROUP : scope;
    Sequence sure = sequence_for(reader->mode == GROUPS_SPREAD ? spread : scope, features);
    Sequence most = sequence_for(reader->mode == GROUPS_COMPACT ? scope : spread, features);

    unsigned ordered = is_one_space ? demand->spaces : IN_GLOBAL | IN_LDS;
    unsigned tagged =
        demand->event == FENCE ? tagged_spaces(metadata_named(instruction, "mmra")) : 0;
    unsigned kept = (tagged ? tagged : ordered) & IN_GLOBAL ? ALL_NEEDS : NEED_LDS_DONE;
    // All waves see the accesses of LDS in one order, so only an order with other memory needs
    // waits.
    if (is_one_space || tagged == IN_GLOBAL || reader->setup->lacks_lds)
        kept &= ~NEED_LDS_DONE;
    bool is_total = ordering == LLVMAtomicOrderingSequentiallyConsistent;
    bool is_both = is_total || ordering == LLVMAtomicOrderingAcquireRelease;
    unsigned releases = is_both || ordering == LLVMAtomicOrderingRelease ? kept : 0;
    unsigned acquires = is_both || ordering == LLVMAtomicOrderingAcquire ? kept : 0;
    if (demand->event == EVENT_LOAD)
        releases &= NEED_ALL_DONE;
    if (demand->event == EVENT_STORE)
        acquires = 0;
    reader->demands.has_global_acquire |= acquires && !(acquires & NEED_LDS_DONE);
    if (demand->spaces == IN_LDS)
        releases &= ~NEED_LDS_DONE;
    demand->release = (Needs){sure.release & releases, most.release & releases, instruction};
    demand->acquire = (Needs){sure.acquire & acquires, most.acquire & acquires, instruction};
    demand->own_release = demand->release.always;
    demand->own_acquire = demand->acquire.always;
    if (demand->spaces != IN_LDS)
        demand->scope_bits = demand->event == EVENT_LOAD    ? sure.load_bits
                             : demand->event == EVENT_STORE ? sure.store_bits
                             : demand->event                ? sure.update_bits
                                                            : 0;
}

static LLVMAtomicOrdering ordering_of(LLVMValueRef instruction) {
    if (!LLVMIsAAtomicCmpXchgInst(instruction))
        return LLVMGetOrdering(instruction);
    LLVMAtomicOrdering success = LLVMGetCmpXchgSuccessOrdering(instruction);
    LLVMAtomicOrdering failure = LLVMGetCmpXchgFailureOrdering(instruction);
    return success == LLVMAtomicOrderingRelease && failure == LLVMAtomicOrderingAcquire
               ? LLVMAtomicOrderingAcquireRelease
               : MAX(success, failure);
}

static uint64_t bytes_of(const Reader *reader, LLVMTypeRef type) {
    return LLVMStoreSizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(reader->function)),
                               type);
}

static void note_lds_object(Reader *reader, LLVMValueRef access, LLVMValueRef pointer) {
    pointer = underlying_object(pointer);
    if ((reader->lds_object && reader->lds_object != pointer) ||
        metadata_named(access, "alias.scope") || metadata_named(access, "noalias"))
        reader->demands.has_one_lds_object = false;
    reader->lds_object = pointer;
    if (LLVMIsAGlobalVariable(pointer) && LLVMTypeIsSized(LLVMGlobalGetValueType(pointer)) &&
        g_hash_table_add(reader->lds_globals, pointer))
        reader->lds_bytes += bytes_of(reader, LLVMGlobalGetValueType(pointer));
}

static void add_share(Share *share, LLVMValueRef access, uint64_t bytes) {
    share->bytes += bytes;
    share->by = share->by ? share->by : access;
}

// Of the padding in an aggregate nothing is accessed.
static uint64_t least_bytes(const Reader *reader, LLVMTypeRef type) {
    uint64_t bytes = 0;
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            bytes += least_bytes(reader, LLVMStructGetTypeAtIndex(type, i));
        return bytes;
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type) * least_bytes(reader, LLVMGetElementType(type));
    default:
        return LLVMTypeIsSized(type) ? bytes_of(reader, type) : 0;
    }
}

// A flat access may reach scratch, for which llc splits what is wider than a dword.
static bool stays_whole(const Reader *reader, const Demand *demand, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned bytes = demand->bytes;
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ||
        (kind == LLVMVectorTypeKind && bytes_of(reader, LLVMGetElementType(type)) < 4))
        return false;
    return bytes <= (demand->spaces == IN_GLOBAL ? 16 : 4) && !(bytes & (bytes - 1)) &&
           LLVMGetAlignment(demand->instruction) >= MIN(bytes, 4);
}

// A volatile access is matched like an atomic, if it is one instruction. It also serves as one:
// code that is older than atomics has a fence and then a volatile flag.
static void read_policy(Reader *reader, Demand *demand, LLVMTypeRef type) {
    LLVMValueRef access = demand->instruction;
    bool stores = demand->event == EVENT_STORE;
    AccessCounts *counts = &reader->demands.counts[stores];
    unsigned volatile_bits = policy_for(reader->setup->features, stores)->volatile_bits;
    uint64_t bytes = least_bytes(reader, type);
    counts->bytes += bytes;
    if (LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic) {
        // One that is not sure to be global may have gone to LDS.
        if (volatile_bits && demand->scope_bits >= volatile_bits && demand->spaces == IN_GLOBAL)
            counts->alike_atomics += bytes;
    } else if (LLVMGetVolatile(access)) {
        add_share(&counts->volatiles, access, bytes);
        demand->is_volatile = true;
        demand->is_plain = demand->has_policy = !stays_whole(reader, demand, type);
        demand->scope_bits = demand->is_plain ? 0 : volatile_bits;
        if (demand->is_plain)
            add_share(&counts->wide, access, bytes);
        // Only LLVM says that gfx12 must have finished all else before such a store.
        else if (stores && reader->setup->features & GFX12)
            demand->release = (Needs){0, NEED_GLOBAL_DONE, access};
    } else if (metadata_named(access, "nontemporal") &&
               !metadata_named(access, "amdgpu.last.use")) {
        add_share(&counts->nontemporal, access, bytes);
        demand->has_policy = (reader->setup->features & (GFX9 | HAS_CDNA3)) == GFX9;
    }
}

static bool changes_nothing(LLVMValueRef access) {
    LLVMValueRef value = LLVMGetOperand(access, 1);
    if (!LLVMIsAAtomicRMWInst(access) || !LLVMIsAConstantInt(value))
        return false;
    Bits bits = constant_bits(value), ones = bits_ones(LLVMGetIntTypeWidth(LLVMTypeOf(value)));
    switch (LLVMGetAtomicRMWBinOp(access)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpSub:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpXor:
    case LLVMAtomicRMWBinOpUMax:
        return !bits;
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpUMin:
        return bits == ones;
    case LLVMAtomicRMWBinOpMin:
        return bits == ones >> 1;
    case LLVMAtomicRMWBinOpMax:
        return bits == (ones >> 1) + 1;
    default:
        return false;
    }
}

static void read_access(Reader *reader, LLVMValueRef access, unsigned event) {
    LLVMValueRef pointer = LLVMGetOperand(access, event == EVENT_STORE);
    Demand demand = {access, event, .spaces = spaces_of(reader, pointer)};
    LLVMAtomicOrdering ordering = ordering_of(access);
    bool is_constant = is_constant_space(pointer);
    reader->demands.has_invariant_loads |= is_invariant(access, pointer);
    if (!demand.spaces || is_constant)
        return;
    if (demand.spaces == IN_LDS)
        note_lds_object(reader, access, pointer);
    LLVMTypeRef type = LLVMTypeOf(event == EVENT_STORE ? LLVMGetOperand(access, 0) : access);
    demand.is_avoidable = event == EVENT_UPDATE && changes_nothing(access);
    // A load cannot release.
    if (demand.is_avoidable && ordering <= LLVMAtomicOrderingAcquire) {
        demand.is_idle = true;
        reader->demands.idle_count++;
        demand.event = event = reader->setup->loads_for_updates ? EVENT_LOAD : EVENT_UPDATE;
    }
    if (event != EVENT_UPDATE)
        demand.bytes = MIN(UINT8_MAX, bytes_of(reader, type));
    demand.is_plain = ordering <= LLVMAtomicOrderingUnordered;
    demand.may_expand = event == EVENT_UPDATE && LLVMIsAAtomicRMWInst(access);
    if (!demand.is_plain)
        read_ordering(reader, &demand, ordering);
    if (event != EVENT_UPDATE && demand.spaces & IN_GLOBAL)
        read_policy(reader, &demand, type);
    VEC_PUSH(reader->demands.at, demand);
}

// A wait that the IR spells out counts as a fence, as far as it waits for everything.
static void read_wait(Reader *reader, LLVMValueRef call, const char *name) {
    uint8_t waits[QUEUE_COUNT];
    memset(waits, NO_WAIT, QUEUE_COUNT);
    if (!strcmp(name, "s.waitcnt"))
        wait_decode(LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)), reader->setup->features,
                    waits);
    else if (LLVMGetNumArgOperands(call) && LLVMIsNull(LLVMGetOperand(call, 0)))
        waits[strstr(name, "dscnt")      ? QUEUE_LDS
              : strstr(name, "loadcnt")  ? QUEUE_LOAD
              : strstr(name, "storecnt") ? QUEUE_STORE
                                         : QUEUE_EXPORT] = 0;
    unsigned needs = (waits[QUEUE_LDS] ? 0 : NEED_LDS_DONE) |
                     (waits[QUEUE_STORE] ? 0 : NEED_STORES_DONE) |
                     (waits[QUEUE_LOAD] ? 0 : NEED_LOADS_DONE);
    VEC_PUSH(reader->demands.at,
             (Demand){call, FENCE, .is_plain = true, .release = {needs, 0, call}});
}

static void add_transfer(Reader *reader, Demand *demand, bool stores, uint64_t bytes) {
    AccessCounts *counts = &reader->demands.counts[stores];
    counts->bytes += bytes;
    if (!demand->is_volatile)
        return;
    add_share(&counts->volatiles, demand->instruction, bytes);
    add_share(&counts->wide, demand->instruction, bytes);
}

// An intrinsic that accesses memory. The last argument is a transfer's flag for volatile, and a
// buffer's or an image's cache policy.
static Demand read_intrinsic(Reader *reader, LLVMValueRef call, const char *name, unsigned spaces) {
    enum { VOLATILE_BIT = 31, SURELY_UNROLLED = 16 };
    Demand demand = {call, EVENT_ACCESS, spaces, .is_plain = true};
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef last = count ? LLVMGetOperand(call, count - 1) : NULL;
    uint64_t flags = last && LLVMIsAConstantInt(last) ? (uint64_t)constant_bits(last) : 0;
    demand.has_policy = flags || !*name;
    reader->demands.has_invariant_loads |=
        metadata_named(call, "invariant.load") || g_str_has_prefix(name, "s.buffer.load") ||
        (count > 1 && opcode_name_matches("llvm.memcpy.* llvm.memmove.*", name) &&
         is_invariant(call, LLVMGetOperand(call, 1))) ||
        (count && opcode_name_matches("llvm.masked.load.* llvm.masked.gather.*", name) &&
         is_invariant(call, LLVMGetOperand(call, 0)));
    if (opcode_name_matches("*.atomic.* !*load*", name)) {
        demand.event = EVENT_UPDATE;
        demand.is_plain = false;
    } else if (LLVMIsAMemIntrinsic(call)) {
        LLVMValueRef length = LLVMGetOperand(call, 2);
        uint64_t bytes =
            LLVMIsAConstantInt(length) ? MIN(constant_bits(length), SURELY_UNROLLED) : 1;
        demand.is_volatile = flags && spaces & IN_GLOBAL;
        for (unsigned i = 0; i < 2; i++) {
            LLVMValueRef pointer = LLVMGetOperand(call, i);
            if (spaces_of(reader, pointer) & IN_GLOBAL && !is_constant_space(pointer))
                add_transfer(reader, &demand, !i, bytes);
        }
    } else if (opcode_name_matches("*buffer.load* *buffer.store* *load.lds* *load.to.lds* !s.*",
                                   name)) {
        bool stores = strstr(name, "store");
        LLVMTypeRef type = LLVMTypeOf(stores ? LLVMGetOperand(call, 0) : call);
        bool is_sized = opcode_name_matches("*.buffer.* !*.format.* !*.lds* !*.sl_*", name);
        demand.is_volatile = flags >> VOLATILE_BIT & 1;
        add_transfer(reader, &demand, stores, is_sized ? least_bytes(reader, type) : 1);
    }
    return demand;
}

static void read_call(Reader *reader, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    const char *name = callee ? value_name(callee) : "";
    Demands *demands = &reader->demands;
    if (!g_str_has_prefix(name, "llvm.") && !LLVMIsAInlineAsm(LLVMGetCalledValue(call))) {
        VEC_PUSH(demands->at, (Demand){call, .event = EVENT_CALL});
        return;
    }
    name += g_str_has_prefix(name, "llvm.amdgcn.") ? strlen("llvm.amdgcn.") : 0;
    bool is_whole = !strcmp(name, "s.barrier");
    // llc drops the barrier of a single wave, so the needs go on to the next event.
    Demand barrier = {call, .spaces = reader->is_one_wave ? IN_GLOBAL | IN_LDS : 0,
                      .is_plain = reader->is_one_wave};
    barrier.event = EVENT_SIGNAL;
    if (is_whole || g_str_has_prefix(name, "s.barrier.signal"))
        VEC_PUSH(demands->at, barrier);
    barrier.event = EVENT_RESUME;
    if (is_whole || !strcmp(name, "s.barrier.wait"))
        VEC_PUSH(demands->at, barrier);
    if (g_str_has_prefix(name, "s.wait"))
        read_wait(reader, call, name);
    bool is_resource = strstr(name, "buffer.") || g_str_has_prefix(name, "image.");
    unsigned spaces = is_resource ? IN_GLOBAL : *name ? 0 : IN_GLOBAL | IN_LDS;
    demands->has_buffers |= is_resource || !*name;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        unsigned own = spaces_of(reader, LLVMGetOperand(call, i));
        if (own == IN_LDS)
            note_lds_object(reader, call, LLVMGetOperand(call, i));
        spaces |= own;
    }
    static const char *const inert =
        "llvm.lifetime.* llvm.assume llvm.ptrmask* llvm.invariant.* is.* make.* "
        "llvm.expect* readfirstlane* readlane* s.barrier*";
    if (spaces && !opcode_name_matches(inert, name))
        VEC_PUSH(demands->at, read_intrinsic(reader, call, name, spaces));
}

// llc sends such a default to one of the cases, even at -O0, and drops the block.
static bool is_only_default(LLVMBasicBlockRef block) {
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsASwitchInst(user) || LLVMGetNumSuccessors(user) < 2 ||
            use != LLVMGetOperandUse(user, 1))
            return false;
    }
    return true;
}

static void read_unreachable(Demands *demands, LLVMValueRef instruction) {
    LLVMValueRef last = LLVMGetPreviousInstruction(instruction);
    bool is_call = last && LLVMIsACallInst(last) && !LLVMIsAInlineAsm(LLVMGetCalledValue(last));
    const char *name = is_call && direct_callee(last) ? value_name(direct_callee(last)) : "";
    if (is_call && !g_str_has_prefix(name, "llvm."))
        demands->has_last_call = true;
    else if (last ? !opcode_name_matches("llvm.trap llvm.amdgcn.endpgm", name)
                  : !is_only_default(LLVMGetInstructionParent(instruction)))
        demands->has_dead_end = true;
}

static bool is_kernel_argument(const Reader *reader, LLVMValueRef vector) {
    while (LLVMIsABitCastInst(vector) || LLVMIsAFreezeInst(vector) ||
           LLVMIsAExtractValueInst(vector) || LLVMIsAShuffleVectorInst(vector))
        vector = LLVMGetOperand(vector, 0);
    return !reader->setup->is_called && LLVMIsAArgument(vector);
}

// llc may load just one element from the kernel's arguments, with a vector load. It turns private
// arrays into vectors first.
static bool may_index_argument(const Reader *reader, LLVMValueRef user) {
    LLVMValueRef value = LLVMGetOperand(user, 0), place = LLVMGetOperand(user, 1);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return (kind == LLVMVectorTypeKind || kind == LLVMArrayTypeKind) &&
           is_kernel_argument(reader, value) &&
           (LLVMIsAStoreInst(user) ? !!LLVMIsAAllocaInst(underlying_object(place))
                                   : !LLVMIsAConstant(place));
}

// No scalar load reaches a member that does not start at a dword.
static bool has_odd_member(const Reader *reader, LLVMTypeRef type, bool is_member) {
    bool is_odd = is_member && bytes_of(reader, type) % 4;
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return has_odd_member(reader, LLVMGetElementType(type), true);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return is_odd;
    is_odd = LLVMIsPackedStruct(type);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        is_odd |= has_odd_member(reader, LLVMStructGetTypeAtIndex(type, i), true);
    return is_odd;
}

static void read_arguments(Reader *reader) {
    for (LLVMValueRef at = LLVMGetFirstParam(reader->function); at; at = LLVMGetNextParam(at))
        reader->demands.has_invariant_loads |=
            LLVMGetFirstUse(at) && has_odd_member(reader, LLVMTypeOf(at), false);
}

static void read_alloca(Reader *reader, LLVMValueRef alloca) {
    uint64_t bytes = MAX(1, bytes_of(reader, LLVMGetAllocatedType(alloca)));
    if (!reader->least_alloca || bytes < reader->least_alloca)
        reader->least_alloca = bytes;
}

static void read_instruction(Reader *reader, LLVMValueRef instruction) {
    Demand fence = {instruction, FENCE, .spaces = IN_GLOBAL | IN_LDS};
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        read_access(reader, instruction, EVENT_LOAD);
        break;
    case LLVMStore:
        read_access(reader, instruction, EVENT_STORE);
        reader->demands.has_invariant_loads |= may_index_argument(reader, instruction);
        break;
    case LLVMAlloca:
        read_alloca(reader, instruction);
        break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        read_access(reader, instruction, EVENT_UPDATE);
        break;
    case LLVMFence:
        read_ordering(reader, &fence, LLVMGetOrdering(instruction));
        VEC_PUSH(reader->demands.at, fence);
        break;
    case LLVMCall:
        read_call(reader, instruction);
        break;
    case LLVMExtractElement:
        reader->demands.has_invariant_loads |= may_index_argument(reader, instruction);
        break;
    case LLVMUnreachable:
        read_unreachable(&reader->demands, instruction);
        break;
    case LLVMRet:
        if (reader->setup->is_called)
            VEC_PUSH(reader->demands.at, (Demand){instruction, .event = EVENT_RETURN});
        break;
    default:
        break;
    }
}

static void read_blocks(Reader *reader, const FunctionCfg *cfg) {
    reader->whole = cfg->graph;
    reader->graph = graph_new(cfg->blocks.count);
    for (uint32_t node = 0; node < cfg->blocks.count; node++) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(cfg->blocks.at[node]);
        LLVMValueRef condition = LLVMIsABranchInst(end) ? terminator_condition(end) : NULL;
        const IndexVec *successors = &cfg->graph->successors[node];
        for (uint32_t i = 0; i < successors->count; i++)
            if (!condition || !LLVMIsAConstantInt(condition) || (bool)LLVMIsNull(condition) == i)
                graph_add_edge(reader->graph, node, successors->at[i]);
    }
    reader->order = graph_reverse_postorder(reader->graph);
    VEC_EACH (node, reader->order) {
        reader->firsts[*node] = reader->demands.at.count;
        if (!*node && reader->setup->is_called)
            VEC_PUSH(reader->demands.at, (Demand){NULL, .event = EVENT_ENTRY});
        for (LLVMValueRef at = LLVMGetFirstInstruction(cfg->blocks.at[*node]); at;
             at = LLVMGetNextInstruction(at))
            read_instruction(reader, at);
        reader->ends[*node] = reader->demands.at.count;
    }
}

// What fences ask of the next event, in the direction of the walk.
typedef struct {
    Needs needs;
    uint32_t blocker; // the event that some paths meet before any fence; or NO_NODE or SEVERAL
} Handed;

// The needs that an access between a fence and an event keeps the event from showing.
static unsigned spoiled_by(const Demand *access, bool is_release) {
    unsigned global = !(access->spaces & IN_GLOBAL)  ? 0
                      : access->event == EVENT_LOAD  ? NEED_LOADS_DONE
                      : access->event == EVENT_STORE ? NEED_STORES_DONE | NEED_CACHES
                                                     : NEED_GLOBAL_DONE | NEED_CACHES;
    if (is_release)
        return global | (access->spaces & IN_LDS ? NEED_LDS_DONE : 0);
    return NEED_ALL_DONE | (global & NEED_LOADS_DONE ? NEED_CACHES : 0);
}

static void hand_over(Reader *reader, uint32_t index, bool is_release, bool is_final,
                      Handed *handed) {
    Demand *demand = &reader->demands.at.at[index];
    Needs *own = is_release ? &demand->release : &demand->acquire, *needs = &handed->needs;
    if (demand->event == FENCE) {
        if (own->always | own->maybe)
            *handed = (Handed){{own->always | (handed->blocker == NO_NODE ? needs->always : 0),
                                own->maybe | needs->maybe, own->by},
                               NO_NODE};
        return;
    }
    if (demand->is_plain) {
        needs->always &= ~spoiled_by(demand, is_release);
        return;
    }
    // A release is for the signal of a barrier, and an acquire for its end.
    if (demand->event == (is_release ? EVENT_RESUME : EVENT_SIGNAL))
        return;
    if (is_final && needs->by) {
        // A loop that polls may come back to its atomic before it reaches the fence.
        unsigned always =
            handed->blocker == NO_NODE || handed->blocker == index ? needs->always : 0;
        always &= is_release ? ALL_NEEDS : needs->maybe;
        own->by = own->maybe ? own->by : needs->by;
        own->always |= always;
        own->maybe |= always | needs->maybe;
        demand->ends_reads |= !is_release;
    }
    *handed = (Handed){{.always = is_release ? 0 : ALL_NEEDS}, is_release ? NO_NODE : index};
}

static Handed meet(Handed a, Handed b) {
    return (Handed){{a.needs.always & b.needs.always, a.needs.maybe | b.needs.maybe,
                     a.needs.by ? a.needs.by : b.needs.by},
                    a.blocker == NO_NODE || a.blocker == b.blocker ? b.blocker
                    : b.blocker == NO_NODE                         ? a.blocker
                                                                   : SEVERAL};
}

static bool lies_within(const IndexVec *nodes, const IndexVec *allowed, uint32_t one,
                        uint32_t other) {
    VEC_EACH (node, *nodes) {
        bool is_allowed = *node == one || *node == other;
        VEC_EACH (known, *allowed)
            is_allowed |= *known == *node;
        if (!is_allowed)
            return false;
    }
    return true;
}

// A wave runs both arms of a divergent branch, and llc adds paths that only flags rule out. So only
// beside an `if` with no `else`, or a loop of one block, do the two blocks certainly stay adjacent.
static bool stay_adjacent(const Graph *graph, uint32_t from, uint32_t to) {
    return lies_within(&graph->successors[from], &graph->successors[to], from, to) &&
           lies_within(&graph->predecessors[to], &graph->predecessors[from], from, to);
}

// Releases go forwards and acquires backwards.
static void hand_over_all(Reader *reader, bool is_release) {
    const Handed nothing = {{.always = ALL_NEEDS}, NO_NODE};
    g_autofree Handed *left = g_new(Handed, reader->graph->count);
    for (uint32_t node = 0; node < reader->graph->count; node++)
        left[node] = nothing;
    const IndexVec *sources = is_release ? reader->graph->predecessors : reader->graph->successors;
    for (bool is_final = false, changes = true; !is_final;) {
        is_final = !changes;
        changes = false;
        for (uint32_t i = 0; i < reader->order.count; i++) {
            uint32_t node = reader->order.at[is_release ? i : reader->order.count - 1 - i];
            Handed handed = is_release && !node ? (Handed){.blocker = NO_NODE} : nothing;
            VEC_EACH (source, sources[node]) {
                Handed given = left[*source];
                if (given.needs.by && !stay_adjacent(reader->whole, is_release ? *source : node,
                                                     is_release ? node : *source))
                    given.needs.always = 0;
                handed = meet(handed, given);
            }
            uint32_t first = reader->firsts[node], end = reader->ends[node];
            for (uint32_t j = first; j < end; j++)
                hand_over(reader, is_release ? j : end - 1 - (j - first), is_release, is_final,
                          &handed);
            handed = meet(left[node], handed);
            changes |= handed.needs.always != left[node].needs.always ||
                       handed.needs.maybe != left[node].needs.maybe ||
                       !handed.needs.by != !left[node].needs.by ||
                       handed.blocker != left[node].blocker;
            left[node] = handed;
        }
    }
}

// Counts the demand if it is like `kind`. Returns whether that holds for other blocks too: llc
// sinks and hoists plain loads.
static bool count_one(Demand *demand, const Demand *kind, bool counts_plain, uint32_t *rank,
                      uint32_t *count) {
    if (!demands_are_alike(demand, kind) || (demand->is_plain && !counts_plain))
        return false;
    *rank = (*count)++;
    return !demand->is_plain || demand->event != EVENT_LOAD;
}

// Counts along the dominator tree those that are like `kind`.
static void rank(Reader *reader, const Dominators *tree, const Demand *kind, bool counts_plain) {
    g_autofree uint32_t *above = g_new0(uint32_t, reader->graph->count);
    g_autofree uint32_t *below = g_new0(uint32_t, reader->graph->count);
    Demand *demands = reader->demands.at.at;
    VEC_EACH (node, reader->order) {
        uint32_t count = above[*node] = *node ? above[tree->parent[*node]] : 0;
        for (Demand *at = demands + reader->firsts[*node]; at < demands + reader->ends[*node]; at++)
            above[*node] += count_one(at, kind, counts_plain,
                                      counts_plain ? &at->all_before : &at->before, &count);
    }
    for (uint32_t i = reader->order.count; i-- > 0;) {
        uint32_t node = reader->order.at[i], count = below[node];
        for (uint32_t j = reader->ends[node]; j-- > reader->firsts[node];)
            below[node] +=
                count_one(&demands[j], kind, counts_plain,
                          counts_plain ? &demands[j].all_after : &demands[j].after, &count);
        if (node)
            below[tree->parent[node]] = MAX(below[tree->parent[node]], below[node]);
    }
}

static void mark_avoidable(Reader *reader, const Dominators *tree) {
    uint32_t last = NO_NODE;
    VEC_EACH (node, reader->order)
        if (!reader->graph->successors[*node].count)
            last = last == NO_NODE ? *node : dominators_common(tree, last, *node);
    VEC_EACH (node, reader->order)
        for (uint32_t i = reader->firsts[*node]; i < reader->ends[*node]; i++)
            reader->demands.at.at[i].is_avoidable |=
                *node && (last == NO_NODE || !dominates(tree, *node, last));
}

static void rank_all(Reader *reader) {
    g_autoptr(Dominators) tree = dominators_new(reader->graph);
    g_autoptr(GHashTable) ranked = g_hash_table_new(NULL, NULL);
    mark_avoidable(reader, tree);
    VEC_EACH (demand, reader->demands.at) {
        if (demand->is_plain || demand->event == FENCE ||
            !g_hash_table_add(ranked, GUINT_TO_POINTER(demand->event << 16 | demand->spaces << 8 |
                                                       demand->bytes)))
            continue;
        rank(reader, tree, demand, false);
        rank(reader, tree, demand, true);
    }
}

static bool loads_mutable(const Reader *reader, const Demand *demand) {
    if (demand->event != EVENT_LOAD || !demand->is_plain || !(demand->spaces & IN_GLOBAL) ||
        metadata_named(demand->instruction, "invariant.load"))
        return false;
    LLVMValueRef base = underlying_object(LLVMGetOperand(demand->instruction, 0));
    for (unsigned i = 0; LLVMIsAArgument(base) && i < LLVMCountParams(reader->function); i++)
        if (LLVMGetParam(reader->function, i) == base)
            return !LLVMGetEnumAttributeAtIndex(reader->function, i + 1,
                                                attribute_kind("noalias")) ||
                   !LLVMGetEnumAttributeAtIndex(reader->function, i + 1,
                                                attribute_kind("readonly"));
    return !is_constant_global(base);
}

// What a workgroup writes before a barrier lies on the way to it, where llc sees it.
static bool acquires_unseen(const Demand *demand) {
    return demand->event != FENCE && (demand->acquire.maybe & NEED_AGENT_CACHE ||
                                      (demand->acquire.maybe && demand->event & EVENT_ACCESS));
}

static void find_acquired_load(Reader *reader) {
    Demands *demands = &reader->demands;
    g_autofree bool *is_reached = g_new0(bool, reader->graph->count);
    VEC_EACH (node, reader->order) {
        for (uint32_t i = reader->firsts[*node]; i < reader->ends[*node]; i++) {
            if (!acquires_unseen(&demands->at.at[i]))
                continue;
            demands->acquires_in_place |= !(demands->at.at[i].acquire.maybe & NEED_CACHES);
            VEC_EACH (next, reader->graph->successors[*node])
                graph_mark_reached(reader->graph->successors, *next, NO_NODE, is_reached);
        }
    }
    VEC_EACH (node, reader->order) {
        for (uint32_t i = reader->firsts[*node]; i < reader->ends[*node]; i++) {
            const Demand *demand = &demands->at.at[i];
            if (is_reached[*node] && !demands->acquired_load && loads_mutable(reader, demand))
                demands->acquired_load = demand->instruction;
            is_reached[*node] |= acquires_unseen(demand);
        }
    }
}

Demands demands_read(LLVMValueRef function, const Setup *setup, GroupMode mode,
                     unsigned group_size) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_autofree uint32_t *firsts = g_new0(uint32_t, cfg->blocks.count);
    g_autofree uint32_t *ends = g_new0(uint32_t, cfg->blocks.count);
    g_autoptr(GHashTable) scope_names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) lds_globals = g_hash_table_new(NULL, NULL);
    Reader reader = {setup,
                     mode,
                     group_size <= setup->wave_size,
                     function,
                     {.has_one_lds_object = true},
                     .firsts = firsts,
                     .ends = ends,
                     .scope_names = scope_names,
                     .lds_globals = lds_globals};
    read_blocks(&reader, cfg);
    Demands *demands = &reader.demands;
    if (!setup->is_called) {
        read_arguments(&reader);
        if (reader.least_alloca)
            demands->lds_with_alloca = reader.lds_bytes + reader.least_alloca * group_size;
    }
    VEC_EACH (demand, demands->at) {
        demands->has_needs |= demand->release.always || demand->release.maybe ||
                              demand->acquire.maybe || demand->scope_bits || demand->is_volatile;
        demands->update_count += demand->event == EVENT_UPDATE;
        demands->volatile_count += demand->is_volatile;
        demands->reader_count += !demand->is_plain && demand->event & EVENT_READS;
        demands->has_calls |= demand->event & (EVENT_CALL | EVENT_ENTRY);
        demands->has_other_accesses |=
            demand->event & EVENT_ACCESS && demand->spaces & IN_GLOBAL && !demand->is_volatile;
    }
    if (demands->has_needs) {
        hand_over_all(&reader, true);
        hand_over_all(&reader, false);
        rank_all(&reader);
        find_acquired_load(&reader);
    }
    uint32_t kept = 0;
    VEC_EACH (demand, demands->at)
        if (demand->event != FENCE)
            demands->at.at[kept++] = *demand;
    demands->at.count = kept;
    graph_free(reader.graph);
    VEC_FREE(reader.order);
    return *demands;
}

void demands_clear(Demands *demands) {
    VEC_FREE(demands->at);
}
