// Globals as objects, with the bytes of constant ones.
#include "core/lower/ir/difference.h"
#include "core/lower/values/values.h"

#include <string.h>

enum { MAX_CONTENTS = 1 << 24 };

typedef struct {
    Lowering *l;
    WaveObject object; // a copy: reading relocations adds objects, which moves the interface's
    bool understood;
} Initializer;

static uint16_t global_id(Lowering *l, LLVMValueRef global);

static void mark_bytes(uint8_t **flags, uint64_t size, uint64_t offset, uint64_t count) {
    if (!*flags)
        *flags = g_malloc0(size);
    memset(*flags + offset, 1, count);
}

static void write_bits(Initializer *init, uint64_t offset, uint64_t bytes, Bits bits) {
    for (uint64_t i = 0; i < bytes; i++)
        init->object.contents[offset + (init->l->layout->big_endian ? bytes - 1 - i : i)] =
            (uint8_t)(bits >> 8 * i);
}

static bool write_pointer(Initializer *init, LLVMValueRef pointer, uint64_t offset,
                          uint64_t bytes) {
    int64_t addend = 0;
    while (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr &&
           add_constant_offset(init->l->layout->data, pointer, &addend))
        pointer = LLVMGetOperand(pointer, 0);
    if (!LLVMIsAGlobalVariable(pointer) && !LLVMIsAFunction(pointer))
        return false;
    if (init->l->layout->big_endian || bytes > 8)
        return false;
    write_bits(init, offset, bytes, (Bits)addend);
    uint16_t target = global_id(init->l, pointer);
    VEC_PUSH(init->object.relocations, {offset, target, bytes});
    return true;
}

static void write_constant(Initializer *init, LLVMValueRef constant, uint64_t offset) {
    Layout *layout = init->l->layout;
    WaveObject *object = &init->object;
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    uint64_t bytes = LLVMStoreSizeOfType(layout->data, type);
    if (LLVMIsNull(constant) || !bytes)
        return;
    if (LLVMIsUndef(constant)) {
        mark_bytes(LLVMIsPoison(constant) ? &object->poison_bytes : &object->undef_bytes,
                   object->size, offset, bytes);
    } else if (kind == LLVMPointerTypeKind) {
        init->understood &= write_pointer(init, constant, offset, bytes);
    } else if (LLVMIsAConstantExpr(constant)) {
        init->understood = false;
    } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ||
               (kind == LLVMVectorTypeKind &&
                LLVMSizeOfTypeInBits(layout->data, LLVMGetElementType(type)) % 8 == 0)) {
        for (uint64_t i = 0, count = member_count(type); i < count; i++)
            write_constant(init, LLVMGetAggregateElement(constant, i),
                           offset + member_offset(layout, type, i));
    } else if (kind != LLVMVectorTypeKind && !shape_of(layout, type)->unsupported &&
               !shape_of(layout, type)->is_wide) {
        write_bits(init, offset, bytes, constant_bits(constant));
    } else {
        init->understood = false;
    }
}

static void read_initializer(Lowering *l, LLVMValueRef global, uint16_t id) {
    Initializer init = {l, *wave_find_object(l->pair->interface, id), true};
    init.understood =
        init.object.size <= MAX_CONTENTS && has_fixed_size(LLVMGlobalGetValueType(global));
    if (init.understood) {
        init.object.contents = g_malloc0(init.object.size + 1);
        write_constant(&init, LLVMGetInitializer(global), 0);
    }
    if (!init.understood) {
        g_clear_pointer(&init.object.contents, g_free);
        g_clear_pointer(&init.object.poison_bytes, g_free);
        g_clear_pointer(&init.object.undef_bytes, g_free);
        VEC_FREE(init.object.relocations);
        pair_caveat(
            l->pair, CAVEAT_MODULE, LLVMIsGlobalConstant(global) ? NO_WITNESS : NO_PROOF,
            format_text(l->pair, "the initializer of %s is not modelled", init.object.name));
    }
    *wave_add_object(l->pair->interface, (WaveObject){.key = init.object.key}) = init.object;
}

// LangRef, "Data Layout": "Fi" fixes it, and "Fn" adds to the function's own.
static uint32_t function_alignment(const Layout *layout, LLVMValueRef function) {
    const char *rule = strstr(layout->text, "-F");
    uint32_t stated = rule ? g_ascii_strtoull(rule + strlen("-Fi"), NULL, 10) / 8 : 0;
    return MAX(MAX(stated, 1), rule && rule[2] == 'i' ? 0 : LLVMGetAlignment(function));
}

static uint32_t alignment_of(const Layout *layout, LLVMValueRef global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    if (LLVMIsAFunction(global))
        return function_alignment(layout, global);
    if (LLVMGetAlignment(global) || !LLVMIsAGlobalVariable(global) || !has_fixed_size(type))
        return MAX(1, LLVMGetAlignment(global));
    return is_defined_as(global, ROW_EXACT) ? LLVMPreferredAlignmentOfGlobal(layout->data, global)
                                            : LLVMABIAlignmentOfType(layout->data, type);
}

static const char *global_key(Lowering *l, LLVMValueRef global) {
    if (*value_name(global))
        return format_text(l->pair, "@%s", value_name(global));
    unsigned slot = 0;
    bool is_function = LLVMIsAFunction(global);
    for (LLVMValueRef it = global;
         (it = is_function ? LLVMGetPreviousFunction(it) : LLVMGetPreviousGlobal(it));)
        slot += !*value_name(it);
    return format_text(l->pair, is_function ? "@function.%u" : "@%u", slot);
}

// The global of that name in the other side's module, or NULL.
static LLVMValueRef counterpart(Lowering *l, LLVMValueRef global) {
    const Lowering *other = l->pair->sides[!l->side];
    if (!other || LLVMGetGlobalParent(other->function) == LLVMGetGlobalParent(global))
        return global;
    LLVMModuleRef module = LLVMGetGlobalParent(other->function);
    if (LLVMIsAFunction(global))
        return LLVMGetNamedFunction(module, value_name(global));
    if (*value_name(global))
        return LLVMGetNamedGlobal(module, value_name(global));
    const char *key = global_key(l, global);
    for (LLVMValueRef it = LLVMGetFirstGlobal(module); it; it = LLVMGetNextGlobal(it))
        if (!*value_name(it) && strcmp(global_key(l, it), key) == 0)
            return it;
    return NULL;
}

static void doubt_address(Lowering *l, LLVMValueRef global, const char *key) {
    Pair *pair = l->pair;
    bool is_compared =
        (pair->sides[SOURCE]->compared | pair->sides[TARGET]->compared) & UNDERLYING_GLOBAL;
    if (is_compared && LLVMGetUnnamedAddress(global) &&
        (LLVMIsAFunction(global) || is_constant_global(global)))
        pair_caveat(pair, CAVEAT_MODULE, NO_VERDICT,
                    format_text(pair, "%s may be merged with its like", key));
    if (is_compared && !LLVMIsDeclaration(global) && !is_defined_as(global, ROW_DEFINITIVE))
        pair_caveat(pair, CAVEAT_MODULE, NO_PROOF,
                    format_text(pair, "the linker may make %s an alias of another global", key));
    if (!LLVMIsDeclaration(global) && may_be_interposed(global))
        pair_caveat(pair, CAVEAT_MODULE, NO_WITNESS, format_text(pair, "%s may be dso_local", key));
    if (!LLVMIsAGlobalObject(global))
        return;
    Attachments all = attachments_of(global);
    VEC_EACH (attachment, all) {
        const TableRow *row =
            metadata_row(LLVMGetTypeContext(LLVMTypeOf(global)), attachment->kind);
        if (row->traits & ROW_EXPLOITED)
            pair_caveat(pair, CAVEAT_PROMISE, NO_WITNESS,
                        format_text(pair, "the source may rely on the !%s of %s", row->name, key));
    }
    VEC_FREE(all);
}

// A pass that sees the whole module may know more about a variable than one function shows.
static void compare_with_counterpart(Lowering *l, LLVMValueRef global, const char *key) {
    Pair *pair = l->pair;
    LLVMValueRef other = counterpart(l, global);
    if (LLVMGetLinkage(global) == LLVMExternalWeakLinkage)
        pair_caveat(pair, CAVEAT_MODULE, NO_VERDICT, format_text(pair, "%s may be null", key));
    if (!pair->sides[TARGET])
        return;
    doubt_address(l, global, key);
    bool is_dropped = !other || !pointer_map_get(&pair->sides[!l->side]->values, other);
    bool may_be_merged = !other || (is_dropped && LLVMIsAFunction(global) &&
                                    LLVMGetUnnamedAddress(global) == LLVMGlobalUnnamedAddr);
    if (may_be_merged && !LLVMIsDeclaration(global) &&
        ((l->kept | l->handed_back | l->seen | l->compared) & UNDERLYING_GLOBAL))
        pair_caveat(pair, CAVEAT_MODULE, NO_WITNESS,
                    format_text(pair, "%s may stand for another global", key));
    if (!LLVMIsAGlobalVariable(global))
        return;
    if (other && !same_global(global, other))
        pair_caveat(pair, CAVEAT_MODULE, NO_VERDICT,
                    format_text(pair, "the definition of %s changed", key));
    if (is_dropped && has_local_linkage(global) && !LLVMIsGlobalConstant(global))
        pair_caveat(pair, CAVEAT_MODULE, NO_WITNESS,
                    format_text(pair, "only one side uses the internal %s", key));
}

// The source leaves the linker free to align a definition more, if it is the one that the linker
// keeps and it is not packed into a section of the user's.
static uint32_t shared_alignment(Lowering *l, LLVMValueRef global, const char *key) {
    uint32_t own = alignment_of(l->layout, global);
    LLVMValueRef other = counterpart(l, global);
    if (!other)
        return own;
    uint32_t theirs = alignment_of(l->layout, other);
    bool raised = l->side == SOURCE ? theirs > own : own > theirs;
    if (own != theirs && !(raised && may_be_aligned_more(global)))
        pair_caveat(l->pair, CAVEAT_MODULE, NO_PROOF,
                    format_text(l->pair, "the alignment of %s changed", key));
    return MAX(own, theirs);
}

// A function may find anything in a variable, but machine code must bring its first bytes along,
// and a user's launch starts with them. An object that nothing reaches holds those, under the key
// "=NAME".
static void keep_first_bytes(Lowering *l, LLVMValueRef global, WaveObject variable) {
    const WaveObject *first = wave_add_object(
        l->pair->interface,
        (WaveObject){format_text(l->pair, "=%s", variable.key + 1), variable.name, OBJECT_PRIVATE,
                     .sized = true, .constant = true, .size = variable.size, .alignment = 1});
    if (first)
        read_initializer(l, global, first->id);
    else
        unsupported(l, "so many globals");
}

static bool is_dynamic_object(const WaveObject *object) {
    return *object->key == '@' && object->space == SPACE_LDS && !object->size;
}

// LLVM's passes take these for objects of their own, but the back end gives all one address.
static void doubt_dynamic_lds(Lowering *l, const WaveObject *added) {
    VEC_EACH (other, l->pair->interface->objects)
        if (other != added && is_dynamic_object(added) && is_dynamic_object(other))
            pair_caveat(l->pair, CAVEAT_MEMORY, NO_VERDICT,
                        format_text(l->pair, "%s and %s are dynamic LDS, and share an address",
                                    other->name, added->name));
}

static uint16_t global_id(Lowering *l, LLVMValueRef global) {
    WaveInterface *interface = l->pair->interface;
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    bool is_variable = LLVMIsAGlobalVariable(global);
    bool is_sized = is_variable && has_fixed_size(type) && !is_dynamic_lds(l, global);
    unsigned space = address_space_of(global);
    const char *key = global_key(l, global);
    uint32_t known = interface->objects.count;
    const WaveObject *object = wave_add_object(
        interface, (WaveObject){
                       .key = key,
                       .name = key,
                       .kind = is_placed_by_back_end(l, global) ? OBJECT_PRIVATE : OBJECT_GLOBAL,
                       .space = layout_space(l->layout, space),
                       .sized = !is_variable || (is_sized && is_defined_as(global, ROW_DEFINITIVE)),
                       .constant = !is_variable || LLVMIsGlobalConstant(global) ||
                                   layout_is_constant_space(l->layout, space),
                       .is_sealed = is_sealed(l, global),
                       .size = is_sized ? LLVMABISizeOfType(l->layout->data, type) : !is_variable,
                       .alignment = shared_alignment(l, global, key),
                   });
    if (!object) {
        unsupported(l, "so many globals");
        return OBJECT_NONE;
    }
    uint16_t id = object->id;
    if (interface->objects.count == known)
        return id;
    doubt_dynamic_lds(l, object);
    compare_with_counterpart(l, global, key);
    if (!is_variable || !is_defined_as(global, ROW_DEFINITIVE))
        return id;
    // The back end gives it the launch's size all the same, which MLIR relies on.
    if (is_dynamic_lds(l, global)) {
        pair_caveat(l->pair, CAVEAT_MEMORY, NO_WITNESS,
                    format_text(l->pair, "a pass may take %s to be empty, as it is defined", key));
        return id;
    }
    const LowerOptions *options = &l->pair->options;
    LLVMValueRef first = LLVMGetInitializer(global);
    if (LLVMIsGlobalConstant(global) && !LLVMIsExternallyInitialized(global))
        read_initializer(l, global, id);
    else if ((options->for_machine_code || (options->for_launch && !LLVMIsNull(first))) &&
             layout_space(l->layout, space) == SPACE_GLOBAL && !LLVMIsUndef(first))
        keep_first_bytes(l, global, *wave_find_object(interface, id));
    return id;
}

Scalar global_address(Lowering *l, LLVMValueRef global) {
    const Shape *shape = value_of(l, global)->shape;
    if (LLVMIsAGlobalAlias(global) && is_defined_as(global, ROW_DEFINITIVE))
        return value_as_is(l, LLVMAliasGetAliasee(global)).at[0];
    if (!LLVMIsAGlobalVariable(global) && !LLVMIsAFunction(global)) {
        unsupported(l, "the indirect symbol @%s", value_name(global));
        return poison_of(l, shape).at[0];
    }
    Reg object = constant(l, OBJECT_WIDTH, global_id(l, global));
    Reg base = emit(l, OP_OBJECT_BASE, 64, 0, object, 0);
    Scalar pointer = scalar_of(l, shape->types[0], resize(l, base, shape->types[0].width));
    pointer.object = object;
    return pointer;
}
