// Where LDS variables lie, which GlobalISel leaves open until its legalizer. Most have an address
// in the IR; the rest follow those, and dynamic LDS comes last.
#include "core/gcn/mir/translator.h"
#include "core/llvm/module.h"

#include <llvm-c/Target.h>
#include <string.h>

enum { LDS_SPACE = 3 };

static int64_t absolute_address(LLVMValueRef global) {
    static const char kind[] = "absolute_symbol";
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(global));
    unsigned wanted = LLVMGetMDKindIDInContext(context, kind, strlen(kind));
    size_t count;
    int64_t address = -1;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef range[2],
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        if (LLVMValueMetadataEntriesGetKind(entries, i) != wanted ||
            LLVMGetMDNodeNumOperands(node) != G_N_ELEMENTS(range))
            continue;
        LLVMGetMDNodeOperands(node, range);
        address = (uint32_t)LLVMConstIntGetZExtValue(range[0]);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return address;
}

static bool is_named(Translator *t, const char *name) {
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions)
            if (g_str_equal((*it)->opcode, "G_GLOBAL_VALUE") && explicit_use(*it, 0) &&
                g_str_equal(read_operand(t, explicit_use(*it, 0)).text, name))
                return true;
    return false;
}

static bool is_used_lds(Translator *t, LLVMValueRef global) {
    size_t length;
    return LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == LDS_SPACE &&
           is_named(t, LLVMGetValueName2(global, &length));
}

static int64_t size_of(LLVMTargetDataRef layout, LLVMValueRef global) {
    return (uint32_t)LLVMABISizeOfType(layout, LLVMGlobalGetValueType(global));
}

static int64_t alignment_of(LLVMTargetDataRef layout, LLVMValueRef global) {
    unsigned given = LLVMGetAlignment(global);
    return given ? given : LLVMABIAlignmentOfType(layout, LLVMGlobalGetValueType(global));
}

// All dynamic variables start at one address, which suits each.
static int64_t dynamic_alignment(Translator *t, LLVMModuleRef module) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    int64_t alignment = 1;
    for (LLVMValueRef it = LLVMGetFirstGlobal(module); it; it = LLVMGetNextGlobal(it))
        if (is_used_lds(t, it) && !size_of(layout, it))
            alignment = MAX(alignment, alignment_of(layout, it));
    return alignment;
}

static void lay_out(Translator *t, LLVMModuleRef module) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    int64_t end = header_number(t->header, "ldsSize", 0), shared = dynamic_alignment(t, module);
    for (int is_dynamic = 0; is_dynamic < 2; is_dynamic++)
        for (LLVMValueRef it = LLVMGetFirstGlobal(module); it; it = LLVMGetNextGlobal(it)) {
            size_t length;
            const char *name = LLVMGetValueName2(it, &length);
            if (!is_used_lds(t, it))
                continue;
            int64_t size = size_of(layout, it), address = absolute_address(it);
            int64_t alignment = is_dynamic ? shared : alignment_of(layout, it);
            if ((size == 0) != is_dynamic)
                continue;
            if (address < 0)
                address = (end + alignment - 1) / alignment * alignment;
            end = MAX(end, address + size);
            g_hash_table_insert(t->lds, g_strdup(name), GSIZE_TO_POINTER(address + 1));
        }
    if (t->is_entry)
        t->out->descriptor.settings.lds_bytes = end;
}

int64_t lds_address(Translator *t, const char *name) {
    if (!t->lds && t->is_generic && !header_flag(t->header, "legalized")) {
        t->lds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autofree char *text = mir_embedded_ir(t->header.module);
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "IR", NULL);
        if (module)
            lay_out(t, module);
    }
    int64_t address = !name    ? t->out->descriptor.settings.lds_bytes
                      : t->lds ? (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(t->lds, name)) - 1
                               : -1;
    if (address < 0)
        reject(t, "an address in LDS that the MIR does not fix");
    return address;
}
