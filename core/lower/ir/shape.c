// The target's pointers, and LLVM types flattened into scalars.
#include "core/lower/ir/shape.h"

#include "core/llvm/target.h"
#include "core/wave/floats.h"

#include <string.h>

enum { MAX_SCALARS = 4096 };

Layout layout_of(LLVMModuleRef module, Arena *arena) {
    Layout layout = {
        .data = LLVMGetModuleDataLayout(module),
        .text = LLVMGetDataLayoutStr(module),
        .is_amdgcn = g_str_has_prefix(LLVMGetTarget(module), "amdgcn"),
        .arena = arena,
    };
    // As opt and llc do.
    if (layout.is_amdgcn && !*layout.text &&
        (layout.own_text = target_data_layout(LLVMGetTarget(module)))) {
        layout.text = layout.own_text;
        layout.data = LLVMCreateTargetData(layout.text);
    }
    layout.big_endian = LLVMByteOrder(layout.data) == LLVMBigEndian;
    return layout;
}

void layout_clear(Layout *layout) {
    word_map_clear(&layout->shapes);
    word_map_clear(&layout->summaries);
    if (layout->own_text)
        LLVMDisposeTargetData(layout->data);
    g_free(layout->own_text);
}

LLVMTypeRef scalar_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned address_space_of(LLVMValueRef pointer) {
    return LLVMGetPointerAddressSpace(scalar_type(LLVMTypeOf(pointer)));
}

WaveSpace layout_space(const Layout *layout, unsigned address_space) {
    if (!layout->is_amdgcn)
        return SPACE_GLOBAL;
    return address_space == AS_LDS       ? SPACE_LDS
           : address_space == AS_PRIVATE ? SPACE_PRIVATE
                                         : SPACE_GLOBAL;
}

bool layout_is_constant_space(const Layout *layout, unsigned address_space) {
    return layout->is_amdgcn &&
           (address_space == AS_CONSTANT || address_space == AS_CONSTANT_32BIT);
}

// The C API hides it. A layout says p[space]:size:abi[:preferred[:index]].
unsigned layout_index_width(const Layout *layout, unsigned address_space) {
    unsigned width = 8 * LLVMPointerSizeForAS(layout->data, address_space), fallback = width;
    for (const char *at = strchr(layout->text, 'p'); at; at = strchr(at + 1, 'p')) {
        if (at != layout->text && at[-1] != '-')
            continue;
        char *end;
        unsigned long space = strtoul(at + 1 + strspn(at + 1, "ue"), &end, 10), index = width;
        for (unsigned field = 0; *end == ':'; field++) {
            unsigned long number = strtoul(end + 1, &end, 10);
            if (field == 3)
                index = number;
        }
        if (space == address_space)
            return index;
        if (space == 0)
            fallback = index;
    }
    return fallback;
}

bool has_fixed_size(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMScalableVectorTypeKind:
    case LLVMTargetExtTypeKind:
        return false;
    case LLVMArrayTypeKind:
        return has_fixed_size(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        // A struct is scalable in all of its members or in none.
        return LLVMTypeIsSized(type) &&
               (!member_count(type) || has_fixed_size(member_type(type, 0)));
    default:
        return LLVMTypeIsSized(type);
    }
}

uint64_t member_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    default:
        return LLVMGetVectorSize(type);
    }
}

LLVMTypeRef member_type(LLVMTypeRef type, uint64_t index) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

uint64_t member_offset(const Layout *layout, LLVMTypeRef type, uint64_t index) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMOffsetOfElement(layout->data, type, index);
    case LLVMArrayTypeKind:
        return index * LLVMABISizeOfType(layout->data, LLVMGetElementType(type));
    default:
        return index * LLVMStoreSizeOfType(layout->data, LLVMGetElementType(type));
    }
}

static bool is_small(int64_t number) {
    return number >= -MAX_CONSTANT_OFFSET && number <= MAX_CONSTANT_OFFSET;
}

bool add_constant_offset(LLVMTargetDataRef data, LLVMValueRef gep, int64_t *total) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    int64_t offset = *total;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (!LLVMIsAConstantInt(index) ||
            LLVMGetTypeKind(LLVMTypeOf(index)) != LLVMIntegerTypeKind ||
            LLVMGetIntTypeWidth(LLVMTypeOf(index)) > 64 || !has_fixed_size(type) ||
            (i > 1 && LLVMGetTypeKind(type) == LLVMVectorTypeKind))
            return false;
        int64_t steps = LLVMConstIntGetSExtValue(index);
        LLVMTypeRef member = i > 1 ? member_type(type, steps) : type;
        bool is_field = i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind;
        uint64_t bytes =
            is_field ? LLVMOffsetOfElement(data, type, steps) : LLVMABISizeOfType(data, member);
        if (!is_small(steps) || bytes > MAX_CONSTANT_OFFSET)
            return false;
        offset += (is_field ? 1 : steps) * (int64_t)bytes;
        if (!is_small(offset))
            return false;
        type = member;
    }
    *total = offset;
    return true;
}

static void set_scalar(Layout *layout, Shape *shape, WaveType type) {
    shape->count = 1;
    shape->types = ARENA_NEW(layout->arena, WaveType, 1);
    shape->types[0] = type;
    shape->has_pointer = type.kind == TYPE_POINTER;
}

static void set_float(Layout *layout, Shape *shape, FloatFormat format) {
    set_scalar(layout, shape, (WaveType){TYPE_FLOAT, float_width(format), format});
}

static void set_integer(Layout *layout, Shape *shape, LLVMTypeRef type) {
    unsigned width = LLVMGetIntTypeWidth(type);
    if (width <= MAX_WIDTH) {
        set_scalar(layout, shape, integer_type(width));
    } else if (width <= 2 * MAX_WIDTH && layout->splits_wide_integers) {
        shape->is_wide = true;
        shape->count = 2;
        shape->types = ARENA_NEW(layout->arena, WaveType, 2);
        shape->types[0] = integer_type(MAX_WIDTH);
        shape->types[1] = integer_type(width - MAX_WIDTH);
    } else {
        shape->unsupported = type;
    }
}

static void set_fat_pointer(Layout *layout, Shape *shape, unsigned space) {
    shape->has_fat_pointer = true;
    shape->count = 1 + (space == AS_FAT_POINTER ? FAT_OFFSET : FAT_INDEX);
    shape->types = ARENA_NEW(layout->arena, WaveType, shape->count);
    for (uint32_t i = 0; i < shape->count; i++)
        shape->types[i] = integer_type(i == FAT_RESOURCE ? 128 : 32);
}

// A pointer wider than an address, such as a buffer resource, is only bits.
static void set_pointer(Layout *layout, Shape *shape, LLVMTypeRef type) {
    unsigned space = LLVMGetPointerAddressSpace(type);
    unsigned width = LLVMSizeOfTypeInBits(layout->data, type);
    shape->has_resource = width > 64;
    if (layout->splits_fat_pointers && (space == AS_FAT_POINTER || space == AS_STRIDED_POINTER))
        set_fat_pointer(layout, shape, space);
    else if (width > MAX_WIDTH || width % 8)
        shape->unsupported = type;
    else if (width > 64)
        set_scalar(layout, shape, integer_type(width));
    else
        set_scalar(layout, shape, (WaveType){TYPE_POINTER, width, layout_space(layout, space)});
}

static void set_members(Layout *layout, Shape *shape, LLVMTypeRef type) {
    uint64_t members = member_count(type), count = 0, bytes = 0;
    if (!LLVMTypeIsSized(type) || members > MAX_SCALARS)
        shape->unsupported = type;
    for (uint64_t i = 0; i < members && !shape->unsupported; i++) {
        const Shape *member = shape_of(layout, member_type(type, i));
        count += member->count;
        shape->unsupported = count > MAX_SCALARS ? type : member->unsupported;
        if (member->has_fat_pointer && LLVMGetTypeKind(type) == LLVMVectorTypeKind)
            shape->unsupported = type;
        if (member->is_wide && (i || LLVMGetTypeKind(type) != LLVMStructTypeKind))
            shape->unsupported = type;
        shape->is_wide |= member->is_wide;
    }
    if (shape->unsupported)
        return;
    shape->types = ARENA_NEW(layout->arena, WaveType, count);
    for (uint64_t i = 0; i < members; i++) {
        const Shape *member = shape_of(layout, member_type(type, i));
        for (uint32_t j = 0; j < member->count; j++)
            shape->types[shape->count++] = member->types[j];
        shape->has_pointer |= member->has_pointer;
        shape->has_fat_pointer |= member->has_fat_pointer;
        shape->has_resource |= member->has_resource;
        shape->has_padding |= member->has_padding;
        bytes += LLVMStoreSizeOfType(layout->data, member_type(type, i));
    }
    shape->has_padding |= bytes < LLVMStoreSizeOfType(layout->data, type);
}

const Shape *shape_of(Layout *layout, LLVMTypeRef type) {
    Shape *shape = pointer_map_get(&layout->shapes, type);
    if (shape)
        return shape;
    shape = ARENA_NEW(layout->arena, Shape, 1);
    pointer_map_set(&layout->shapes, type, shape);
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        shape->is_void = true;
        break;
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind:
    case LLVMTokenTypeKind:
        break;
    case LLVMIntegerTypeKind:
        set_integer(layout, shape, type);
        break;
    case LLVMHalfTypeKind:
        set_float(layout, shape, FORMAT_HALF);
        break;
    case LLVMBFloatTypeKind:
        set_float(layout, shape, FORMAT_BFLOAT);
        break;
    case LLVMFloatTypeKind:
        set_float(layout, shape, FORMAT_FLOAT);
        break;
    case LLVMDoubleTypeKind:
        set_float(layout, shape, FORMAT_DOUBLE);
        break;
    case LLVMPointerTypeKind:
        set_pointer(layout, shape, type);
        break;
    case LLVMStructTypeKind:
    case LLVMArrayTypeKind:
    case LLVMVectorTypeKind:
        set_members(layout, shape, type);
        break;
    default:
        shape->unsupported = type;
    }
    return shape;
}
