// Turns what the table classes as promises and ABI, on calls and in metadata, into promises.
#include "core/llvm/flags.h"
#include "core/lower/calls/calls.h"
#include "core/support/rng.h"

static const char *function_claim_name(AttributeFlags flag) {
    for (const TableRow *row = table_rows; row->name; row++)
        if (row->flags == flag)
            return row->name;
    return flag == ATTR_WILLRETURN ? "willreturn" : "memory";
}

static const char *claim_name(Lowering *l, ClaimKind kind, unsigned bit) {
    static const char *const names[CLAIM_COUNT] = {
        [CLAIM_UNREAD] = "writeonly",  [CLAIM_UNWRITTEN] = "readonly",
        [CLAIM_RETURNED] = "returned", [CLAIM_UNFREED] = "nofree",
        [CLAIM_WRITABLE] = "writable", [CLAIM_DEAD_ON_UNWIND] = "dead_on_unwind",
        [CLAIM_NOALIAS] = "noalias",   [CLAIM_INITIALIZES] = "initializes",
        [CLAIM_BYVAL] = "byval",       [CLAIM_DEAD_ON_RETURN] = "dead_on_return"};
    if (kind == CLAIM_FUNCTION)
        return format_text(l->pair, "the call's %s", function_claim_name(ATTRIBUTE(bit)));
    return format_text(l->pair, "%s on argument %u", names[kind] ? names[kind] : "captures", bit);
}

static Promise attribute_promise(Lowering *l, LLVMAttributeRef attribute, int index) {
    g_autofree char *name = attribute_name(attribute);
    return promise_for_row(attribute_row(attribute), format_text(l->pair, "the call's %s", name),
                           hash_combine(attribute_digest(l->layout, attribute), index));
}

// Each site of the target must stand for one of the source's, and no two for the same one.
static void promise_one_site(Lowering *l, const WaveCall *call) {
    const IrValue *own = l->current;
    if (own->callee->calls[TARGET] < 2 ||
        !(attributes_of(l->layout, own->handle, LLVMAttributeFunctionIndex).flags &
          ATTR_NODUPLICATE))
        return;
    unsigned rank = 0;
    for (uint32_t i = 0; l->instructions.at[i] != own; i++)
        rank += l->instructions.at[i]->callee == own->callee;
    promise_of_call(l, (Promise){.what = "this site of a noduplicate call", .detail = rank}, call);
}

// They also speak of its arguments, and which elements of the result those spoil is not known.
static void promise_flags(Lowering *l, const WaveCall *call) {
    unsigned flags = flags_on_arguments(l->current->handle);
    if (flags & LLVMFastMathNoNaNs)
        promise_of_call(l, (Promise){.what = "nnan on the arguments of the call"}, call);
    if (flags & LLVMFastMathNoInfs)
        promise_of_call(l, (Promise){.what = "ninf on the arguments of the call"}, call);
}

void promise_claims(Lowering *l, const WaveCall *call) {
    LLVMValueRef handle = l->current->handle;
    const CalleeFacts *facts = l->current->callee;
    if (!l->pair->sides[TARGET])
        return;
    Claims claims = claims_to_promise(l, handle, facts);
    for (ClaimKind kind = 0; kind < CLAIM_COUNT; kind++)
        EACH_LANE (bit, claims.of[kind])
            promise_of_call(l, (Promise){claim_name(l, kind, bit), .detail = kind << 8 | bit},
                            call);
    promise_one_site(l, call);
    promise_flags(l, call);
    if (facts->manners_vary)
        promise_of_call(l,
                        (Promise){"the convention, marker or ABI attributes of the call",
                                  .detail = manner_of_call(l, handle)},
                        call);
    for (int index = -1; index <= (int)l->current->operand_count; index++) {
        AttributeList list = attribute_list(&l->pair->arena, handle, index);
        VEC_EACH (attribute, list) {
            const TableRow *row = attribute_row(*attribute);
            if (row->class == ROW_PROMISE && !(row->traits & ROW_CLAIM) &&
                !attribute_is_off(*attribute))
                promise_of_call(l, attribute_promise(l, *attribute, index), call);
        }
    }
}

// The rules for memory and the heap check these, and no other rule can break them.
static bool is_left_to_rule(const TableRow *row) {
    AttributeFlags kept = ATTR_NO_READ | ATTR_NO_WRITE | ATTR_NOFREE | ATTR_NOUNWIND | ATTR_NOSYNC |
                          ATTR_WILLRETURN | ATTR_MUSTPROGRESS | ATTR_NORECURSE | ATTR_NOCALLBACK |
                          ATTR_NORETURN | ATTR_CONVERGENT;
    return row->class == ROW_HINT || row->traits & ROW_OF_VALUE || row->reader == READ_MEMORY ||
           (row->flags && !(row->flags & ~kept));
}

static void check_attributes_of(Lowering *l, LLVMValueRef holder, LLVMValueRef callee) {
    for (int index = -1; index <= (int)l->current->operand_count; index++) {
        AttributeList list = attribute_list(&l->pair->arena, holder, index);
        VEC_EACH (attribute, list) {
            const TableRow *row = attribute_row(*attribute);
            // The declaration of a library function only says how it would be called.
            if (is_left_to_rule(row) || attribute_is_off(*attribute) ||
                (row->class == ROW_ABI && holder == callee && index < 0))
                continue;
            LLVMValueRef known =
                LLVMGetIntrinsicID(callee) ? callee : as_library_knows(l->pair, callee);
            if (!attribute_list_has(attribute_list(&l->pair->arena, known, index), *attribute))
                promise_here(l, attribute_promise(l, *attribute, index));
        }
    }
}

// An intrinsic is not called, and passes leave it the convention of the call that it replaces.
// LangRef makes no exception for it, so all such calls are undefined or none is.
static void check_convention(Lowering *l, LLVMValueRef call, LLVMValueRef callee) {
    const char *what = "a call in another convention than its callee's";
    if (LLVMGetInstructionCallConv(call) == LLVMGetFunctionCallConv(callee))
        return;
    if (!LLVMGetIntrinsicID(callee))
        doubt(l, what);
    else if (!l->pair->options.for_machine_code)
        promise_about(l, (Promise){what, .traits = ROW_EXPLOITED | ROW_TIMELESS}, NULL, 0);
}

void check_modelled_call(Lowering *l, const IrValue *value) {
    LLVMValueRef call = value->handle, callee = LLVMGetCalledValue(call);
    if (LLVMGetCallSiteAttributeCount(call, LLVMAttributeFunctionIndex) ||
        !LLVMGetIntrinsicID(callee)) {
        AttributeFlags flags = attributes_of(l->layout, call, LLVMAttributeFunctionIndex).flags;
        undefined_if(l, constant(l, 1, (flags & ATTR_NORETURN) != 0),
                     "return from a noreturn call");
    }
    check_convention(l, call, callee);
    if (!l->pair->sides[TARGET])
        return;
    const TableRow *marker = marker_row(call);
    if (marker && marker->class == ROW_ABI)
        promise_here(l, promise_for_row(marker, marker->name, 0));
    check_attributes_of(l, call, callee);
    if (!LLVMGetIntrinsicID(callee))
        check_attributes_of(l, callee, callee);
}

static void check_loop_properties(Lowering *l, LLVMValueRef loop) {
    for (unsigned i = 1; i < LLVMGetMDNodeNumOperands(loop); i++) {
        LLVMValueRef property = node_operand(loop, i), key = node_operand(property, 0);
        unsigned length = 0;
        const char *name = key ? LLVMGetMDString(key, &length) : NULL;
        const TableRow *row = table_row(OF_LOOP, name, length);
        if (name && row->class == ROW_ABI)
            promise_about(l,
                          (Promise){format_text(l->pair, "the loop's \"%.*s\"", (int)length, name),
                                    node_digest(l, property), ROW_TIMELESS, .must_stay = true},
                          NULL, 0);
    }
}

// Whether the rule of this instruction, or constrain_result(), gives that kind its meaning.
static bool has_model_here(const TableRow *row, const IrValue *value) {
    LLVMOpcode opcode = value->rule->opcode;
    bool gives_value = opcode == LLVMLoad || opcode == LLVMIntToPtr || is_call(value->rule);
    if (row_is(row, "tbaa.struct") || row_is(row, "invariant.load"))
        return row_is(row, "tbaa.struct") ? has_property(value, RULE_COPIES) : opcode == LLVMLoad;
    if (g_str_has_prefix(row->name, "dereferenceable"))
        return gives_value && !is_call(value->rule);
    if (row_is(row, "fpmath"))
        return !has_property(value, RULE_OPAQUE | RULE_MOVES);
    if (row_is(row, "align") || row_is(row, "nonnull") || row_is(row, "noundef") ||
        row_is(row, "range"))
        return gives_value;
    return row_is(row, "llvm.loop") || is_call(value->rule) || opcode == LLVMLoad ||
           opcode == LLVMStore || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg ||
           opcode == LLVMFence;
}

// HIP's atomics say that they are not to private memory, which is known of most pointers.
static Reg may_be_in_excluded_space(Lowering *l, const IrValue *value, LLVMValueRef ranges) {
    LLVMOpcode opcode = value->rule->opcode;
    if (!l->layout->is_amdgcn || is_call(value->rule) || LLVMGetMDNodeNumOperands(ranges) != 2 ||
        node_number(ranges, 0) != AS_PRIVATE || node_number(ranges, 1) != AS_PRIVATE + 1)
        return l->yes;
    LLVMValueRef pointer = LLVMGetOperand(value->handle, opcode == LLVMStore);
    if (address_space_of(pointer) != AS_FLAT)
        return constant(l, 1, address_space_of(pointer) == AS_PRIVATE);
    return is_in_aperture(l, value_as_is(l, pointer).at[0].value, SPACE_PRIVATE);
}

void check_metadata(Lowering *l, const IrValue *value) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(value->handle));
    Attachments all = attachments_of(value->handle);
    VEC_EACH (attachment, all) {
        const TableRow *row = metadata_row(context, attachment->kind);
        if (row_is(row, "llvm.loop"))
            check_loop_properties(l, attachment->node);
        if (row->class == ROW_HINT || (row->class == ROW_MODEL && has_model_here(row, value)))
            continue;
        if (l->side == TARGET && row_is(row, "amdgpu.noclobber") &&
            is_plainly_unclobbered(l, value))
            continue;
        const char *what =
            row->name ? format_text(l->pair, "!%s", row->name) : "metadata that has no model";
        uint64_t detail = hash_combine(attachment->kind, node_digest(l, attachment->node));
        Promise promise = promise_for_row(row, what, detail);
        promise.traits |= row->class == ROW_MODEL ? ROW_EXPLOITED : 0;
        // The back end makes such a load a scalar one, which does not see the kernel's stores.
        if (l->pair->options.for_machine_code && row_is(row, "amdgpu.noclobber") &&
            !is_plainly_unclobbered(l, value))
            promise.traits |= ROW_EXPLOITED;
        if (row_is(row, "noalias.addrspace") && !keeps_order(l))
            promise.when = may_be_in_excluded_space(l, value, attachment->node);
        promise_here(l, promise);
    }
    if (all.count && (has_property(value, RULE_OPAQUE | RULE_FREES | RULE_ALLOCATES) ||
                      value->rule->opcode == LLVMFence)) {
        promise_alias_metadata(l);
        promise_parallel_access(l, 0, ACCESS_READ | ACCESS_WRITE);
    }
    VEC_FREE(all);
}
