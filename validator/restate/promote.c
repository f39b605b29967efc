// A local is cut into slices that no load or store crosses, and each becomes a variable. A slice
// that is used in several ways is a vector of bytes: a bitcast means a store and a load, so poison
// and undef stay with their bytes.
#include "validator/restate/promote.h"

#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "validator/restate/local_uses.h"
#include "validator/restate/variables.h"

typedef struct {
    uint64_t first, end;
    LLVMTypeRef type; // of its variable
    bool is_bytes;
    LLVMValueRef variable;
} Slice;

typedef VEC(Slice) SliceVec;

enum { LARGEST_SLICE = 128 };

static bool overlaps(const LocalUse *use, const Slice *slice) {
    return use->first < slice->end && slice->first < use->end;
}

static LLVMTypeRef bytes_type(const LocalUses *all, uint64_t count) {
    return LLVMVectorType(LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(all->local))), count);
}

// Whether a bitcast to bytes keeps all that memory would.
static bool is_plain_data(const LocalUses *all, LLVMTypeRef type) {
    LLVMTypeRef element =
        LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    LLVMTypeKind kind = LLVMGetTypeKind(element);
    return (kind == LLVMIntegerTypeKind || kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind ||
            kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) &&
           LLVMSizeOfTypeInBits(all->layout, element) % 8 == 0;
}

bool holds_pointer(LLVMTargetDataRef layout, LLVMTypeRef type, int64_t first, int64_t end) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (end <= 0 || first >= (int64_t)LLVMABISizeOfType(layout, type))
        return false;
    if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind)
        return holds_pointer(layout, LLVMGetElementType(type), 0, INT64_MAX);
    for (unsigned i = 0; kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++) {
        int64_t offset = (int64_t)LLVMOffsetOfElement(layout, type, i);
        if (holds_pointer(layout, LLVMStructGetTypeAtIndex(type, i), first - offset, end - offset))
            return true;
    }
    return kind == LLVMPointerTypeKind;
}

static bool is_address(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ||
           (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) % 8 == 0);
}

// The type of its stores, if those and its loads are pointers or integers that fill it; or NULL.
// HIP kernels turn their arguments into flat pointers so.
static LLVMTypeRef punned_address_type(const LocalUses *all, const Slice *slice) {
    LLVMTypeRef stored = NULL;
    VEC_EACH (use, all->uses) {
        if (!overlaps(use, slice))
            continue;
        if (!use->type || !is_address(use->type) || use->first != slice->first ||
            use->end != slice->end || use->end - use->first > sizeof(uint64_t) ||
            (use->kind == LOCAL_STORE && stored && stored != use->type))
            return NULL;
        stored = use->kind == LOCAL_STORE ? use->type : stored;
    }
    return stored;
}

// A copy moves each byte by itself, which a value of a wider type does not.
static bool choose_type(const LocalUses *all, Slice *slice, Promotion promotion) {
    bool is_plain = true, is_copied[2] = {false, false};
    VEC_EACH (use, all->uses) {
        if (!overlaps(use, slice))
            continue;
        is_copied[0] |= use->kind == LOCAL_COPY_IN;
        is_copied[1] |= use->kind == LOCAL_COPY_OUT;
        slice->is_bytes |=
            use->kind == LOCAL_FILL && !LLVMIsNull(LLVMGetOperand(use->instruction, 1));
        if (!use->type)
            continue;
        is_plain &= is_plain_data(all, use->type);
        slice->is_bytes |= use->first != slice->first || use->end != slice->end ||
                           (slice->type && slice->type != use->type);
        slice->type = use->type;
    }
    LLVMTypeRef punned = promotion == PROMOTE_EXACTLY ? NULL : punned_address_type(all, slice);
    if (punned) {
        *slice = (Slice){slice->first, slice->end, .type = punned};
        return true;
    }
    bool passes_through = is_copied[0] && is_copied[1];
    if (passes_through &&
        (promotion != PROMOTE_FREELY || holds_pointer(all->layout, LLVMGetAllocatedType(all->local),
                                                      (int64_t)slice->first, (int64_t)slice->end)))
        return false;
    slice->is_bytes |= passes_through || !slice->type;
    if (!slice->is_bytes)
        return is_plain || LLVMGetTypeKind(slice->type) == LLVMPointerTypeKind ||
               !(is_copied[0] || is_copied[1]);
    slice->type = bytes_type(all, slice->end - slice->first);
    return is_plain && slice->end - slice->first <= LARGEST_SLICE;
}

// A slice ends where a use does, unless a load or a store crosses that place.
static bool cut_into_slices(const LocalUses *all, Promotion promotion, SliceVec *slices) {
    g_autofree bool *ends = g_new0(bool, all->size + 1);
    VEC_EACH (use, all->uses)
        ends[use->first] = ends[use->end] = true;
    VEC_EACH (use, all->uses)
        for (uint64_t at = use->first + 1; use->type && at < use->end; at++)
            ends[at] = false;
    for (uint64_t first = 0, end = 1; end <= all->size; end++) {
        if (!ends[end])
            continue;
        Slice slice = {first, .end = end};
        bool is_used = false;
        VEC_EACH (use, all->uses) {
            is_used |= overlaps(use, &slice);
            slice.is_bytes |= overlaps(use, &slice) && (use->first > first || use->end < end);
        }
        if (is_used && !choose_type(all, &slice, promotion))
            return false;
        if (is_used)
            VEC_PUSH(*slices, slice);
        first = end;
    }
    return true;
}

// Element i of the result is element `from + i` of `bytes` while i is in [first, end), and else
// element i of `rest`, or poison.
static LLVMValueRef shuffle(EditBuilder *builder, LLVMValueRef bytes, LLVMValueRef rest,
                            unsigned count, int64_t from, uint64_t first, uint64_t end) {
    LLVMTypeRef index = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(bytes)));
    LLVMValueRef mask[LARGEST_SLICE];
    for (unsigned i = 0; i < count; i++)
        mask[i] = first <= i && i < end ? LLVMConstInt(index, from + i, false)
                  : rest                ? LLVMConstInt(index, count + i, false)
                                        : LLVMGetPoison(index);
    return LLVMBuildShuffleVector(builder, bytes, rest ? rest : LLVMGetPoison(LLVMTypeOf(bytes)),
                                  LLVMConstVector(mask, count), "");
}

// The part of the slice that the use has.
typedef struct {
    const Slice *slice;
    uint64_t first, count; // within the slice
} Part;

static bool is_whole(Part part) {
    return part.count == part.slice->end - part.slice->first;
}

static LLVMValueRef read_part(EditBuilder *builder, Part part) {
    LLVMValueRef whole = LLVMBuildLoad2(builder, part.slice->type, part.slice->variable, "");
    return is_whole(part)
               ? whole
               : shuffle(builder, whole, NULL, part.count, (int64_t)part.first, 0, part.count);
}

static void write_part(EditBuilder *builder, Part part, LLVMValueRef value) {
    const Slice *slice = part.slice;
    unsigned size = slice->end - slice->first;
    if (!is_whole(part)) {
        value = shuffle(builder, value, NULL, size, -(int64_t)part.first, part.first,
                        part.first + part.count);
        value = shuffle(builder, value, LLVMBuildLoad2(builder, slice->type, slice->variable, ""),
                        size, 0, part.first, part.first + part.count);
    }
    LLVMBuildStore(builder, value, slice->variable);
}

static LLVMValueRef splat(EditBuilder *builder, LLVMValueRef byte, LLVMTypeRef type) {
    if (LLVMIsNull(byte))
        return LLVMConstNull(type);
    LLVMValueRef bytes = LLVMGetPoison(type);
    LLVMTypeRef index = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        bytes = LLVMBuildInsertElement(builder, bytes, byte, LLVMConstInt(index, i, false), "");
    return bytes;
}

// Loads that part from the other end of a copy, or stores it there.
static void copy_part(EditBuilder *builder, const LocalUse *use, Part part, LLVMTypeRef type) {
    unsigned other = use->kind == LOCAL_COPY_IN;
    LLVMContextRef context = LLVMGetTypeContext(type);
    uint64_t offset = part.slice->first + part.first - use->first;
    LLVMValueRef pointer = LLVMGetOperand(use->instruction, other);
    if (offset)
        pointer = LLVMBuildInBoundsGEP2(
            builder, LLVMInt8TypeInContext(context), pointer,
            &(LLVMValueRef){LLVMConstInt(LLVMInt32TypeInContext(context), offset, false)}, 1, "");
    LLVMValueRef access = other ? LLVMBuildLoad2(builder, type, pointer, "")
                                : LLVMBuildStore(builder, read_part(builder, part), pointer);
    uint64_t alignments = offset | argument_alignment(use->instruction, other);
    LLVMSetAlignment(access, alignments & -alignments);
    if (other)
        write_part(builder, part, access);
}

static LLVMValueRef reinterpret(const LocalUses *all, EditBuilder *builder, LLVMValueRef value,
                                LLVMTypeRef type) {
    if (LLVMTypeOf(value) != type && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        value = LLVMBuildPtrToInt(
            builder, value,
            LLVMIntTypeInContext(LLVMGetTypeContext(type), LLVMSizeOfTypeInBits(all->layout, type)),
            "");
    return LLVMTypeOf(value) != type && LLVMGetTypeKind(type) == LLVMPointerTypeKind
               ? LLVMBuildIntToPtr(builder, value, type, "")
               : LLVMBuildBitCast(builder, value, type, "");
}

static void keep_noundef(EditBuilder *builder, LLVMValueRef load, LLVMValueRef value) {
    if (metadata_named(load, "noundef"))
        edit_build_assumption(builder, value, "noundef", 0);
}

static void rewrite_use(const LocalUses *all, const LocalUse *use, const Slice *slice) {
    g_autoptr(EditBuilder) builder = edit_builder_before(use->instruction);
    uint64_t first = MAX(use->first, slice->first);
    Part part = {slice, first - slice->first, MIN(use->end, slice->end) - first};
    LLVMTypeRef type = slice->is_bytes ? bytes_type(all, part.count) : slice->type;
    if (use->kind == LOCAL_LOAD) {
        LLVMValueRef value = reinterpret(all, builder, read_part(builder, part), use->type);
        keep_noundef(builder, use->instruction, value);
        LLVMReplaceAllUsesWith(use->instruction, value);
    } else if (use->kind == LOCAL_STORE) {
        write_part(builder, part,
                   LLVMBuildBitCast(builder, LLVMGetOperand(use->instruction, 0), type, ""));
    } else if (use->kind == LOCAL_FILL) {
        write_part(builder, part, splat(builder, LLVMGetOperand(use->instruction, 1), type));
    } else {
        copy_part(builder, use, part, type);
    }
}

static void rewrite_uses(const LocalUses *all, const SliceVec *slices) {
    VEC_EACH (use, all->uses) {
        VEC_EACH (slice, *slices) {
            if (overlaps(use, slice))
                rewrite_use(all, use, slice);
            if (use->kind != LOCAL_START && use->kind != LOCAL_END)
                continue;
            g_autoptr(EditBuilder) builder = edit_builder_before(use->instruction);
            LLVMBuildStore(builder, LLVMGetUndef(slice->type), slice->variable);
        }
        LLVMInstructionEraseFromParent(use->instruction);
    }
    for (uint32_t i = all->pointers.count; i--;)
        LLVMInstructionEraseFromParent(all->pointers.at[i]);
}

static LLVMValueRef field_pointer(EditBuilder *builder, const LocalUse *use, unsigned field) {
    return LLVMBuildStructGEP2(
        builder, use->type, LLVMGetOperand(use->instruction, use->kind == LOCAL_STORE), field, "");
}

// A struct is loaded or stored field by field. Its padding then keeps what it had.
static bool split_struct_access(const LocalUse *use) {
    if (!use->type || LLVMGetTypeKind(use->type) != LLVMStructTypeKind)
        return false;
    g_autoptr(EditBuilder) builder = edit_builder_before(use->instruction);
    LLVMValueRef whole =
        use->kind == LOCAL_STORE ? LLVMGetOperand(use->instruction, 0) : LLVMGetPoison(use->type);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(use->type); i++) {
        LLVMValueRef pointer = field_pointer(builder, use, i);
        LLVMValueRef access =
            use->kind == LOCAL_STORE
                ? LLVMBuildStore(builder, LLVMBuildExtractValue(builder, whole, i, ""), pointer)
                : LLVMBuildLoad2(builder, LLVMStructGetTypeAtIndex(use->type, i), pointer, "");
        LLVMSetAlignment(access, 1);
        if (use->kind == LOCAL_LOAD)
            whole = LLVMBuildInsertValue(builder, whole, access, i, "");
    }
    if (use->kind == LOCAL_LOAD)
        LLVMReplaceAllUsesWith(use->instruction, whole);
    LLVMInstructionEraseFromParent(use->instruction);
    return true;
}

// Returns whether anything changed.
static bool split_local(LLVMValueRef local, Promotion promotion, ValueList *variables) {
    bool exactly = promotion == PROMOTE_EXACTLY;
    g_auto(LocalUses) all = {0};
    if (!local_uses_find(&all, local) || (exactly && all.is_doubtful))
        return false;
    bool has_structs = false;
    VEC_EACH (use, all.uses)
        has_structs |= !exactly && split_struct_access(use);
    SliceVec slices = {0};
    bool splits = !has_structs && cut_into_slices(&all, promotion, &slices);
    for (uint32_t i = 0; splits && i < slices.count; i++) {
        slices.at[i].variable = variable_new(instruction_function(local), slices.at[i].type);
        VEC_PUSH(*variables, slices.at[i].variable);
    }
    if (splits)
        rewrite_uses(&all, &slices);
    VEC_FREE(slices);
    return splits || has_structs;
}

// A local whose address was only kept in another is free once that one is gone.
void promote_locals(LLVMValueRef function, Promotion promotion) {
    for (bool again = true; again;) {
        g_auto(ValueList) entry = block_instructions(LLVMGetEntryBasicBlock(function));
        g_auto(ValueList) locals = {0}, variables = {0};
        VEC_EACH (it, entry)
            if (LLVMIsAAllocaInst(*it))
                VEC_PUSH(locals, *it);
        again = false;
        VEC_EACH (local, locals)
            again |= split_local(*local, promotion, &variables);
        variables_promote(function, &variables);
    }
}
