#include "core/gcn/read/assembly.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/read/bundle.h"
#include "core/gcn/read/code.h"
#include "core/gcn/read/text.h"
#include "core/support/error.h"

#include <string.h>

static void listing_free(void *pointer) {
    Listing *listing = pointer;
    for (Listing *next; listing; listing = next) {
        next = listing->namesake;
        VEC_FREE(listing->statements);
        g_free(listing);
    }
}

Assembly *assembly_new(const char *name, const char *cpu) {
    Assembly *assembly = g_new(Assembly, 1);
    *assembly = (Assembly){
        g_strdup(name),
        .ps_inputs = UNSAID,
        .strings = g_string_chunk_new(256),
        .listings = g_ptr_array_new_with_free_func(listing_free),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .objects = g_ptr_array_new_with_free_func((GDestroyNotify)object_free),
        .assembled = g_ptr_array_new_with_free_func((GDestroyNotify)assembled_free),
    };
    assembly->target.cpu = cpu ? g_string_chunk_insert(assembly->strings, cpu) : NULL;
    return assembly;
}

bool assembly_detect_binary(const char *bytes, size_t size) {
    return bundle_detect(bytes, size);
}

Assembly *assembly_parse(const char *text, size_t size, const char *name, const char *cpu,
                         GError **error) {
    if (memchr(text, '\0', size)) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: assembly is text, but this has a NUL byte",
                  name);
        return NULL;
    }
    g_autoptr(Assembly) assembly = assembly_new(name, cpu);
    assembly->is_only_text = true;
    if (!text_read(assembly, text, size, error))
        return NULL;
    if (!assembly->target.cpu) {
        fail_with(error, ERROR_BAD_INPUT,
                  "%s: error: it names no processor; if it is for AMDGPU, give one with --mcpu",
                  name);
        return NULL;
    }
    return g_steal_pointer(&assembly);
}

static bool add_function(Assembly *assembly, const CodeObject *object, const ElfSymbol *symbol,
                         GError **error) {
    Descriptor descriptor = {.settings = settings_unsaid()};
    bool is_described = object_describe(object, symbol->name, &descriptor);
    descriptor_clear(&descriptor);
    if (!is_described)
        return fail_with(error, ERROR_BAD_INPUT, "the descriptor or metadata of %.200s is corrupt",
                         symbol->name);
    if (object_entry(object, symbol) != symbol->address)
        return fail_with(error, ERROR_BAD_INPUT,
                         "the descriptor of %.200s points elsewhere than at its code",
                         symbol->name);
    Listing *listing = listing_new(symbol->name), *first = assembly_listing(assembly, symbol->name);
    listing->object = object;
    listing->symbol = symbol;
    // Each source file has its own static functions, and a copy of each inline one.
    if (first) {
        listing->namesake = first->namesake;
        first->namesake = listing;
        return true;
    }
    g_ptr_array_add(assembly->listings, listing);
    g_hash_table_insert(assembly->by_name, (char *)symbol->name, listing);
    return true;
}

// Notes its processor in `seen`, and passes it over if another is wanted.
static bool add_object(Assembly *assembly, GBytes *bytes, GPtrArray *seen, GError **error) {
    g_autoptr(CodeObject) read = object_read(bytes, error);
    if (!read)
        return false;
    const char *wanted = assembly->target.cpu,
               *cpu = read->target.cpu ? read->target.cpu : "a processor with no model";
    if (!g_ptr_array_find_with_equal_func(seen, cpu, g_str_equal, NULL))
        g_ptr_array_add(seen, (char *)cpu);
    if (wanted && strcmp(wanted, cpu) != 0)
        return true;
    const CodeObject *object = read;
    g_ptr_array_add(assembly->objects, g_steal_pointer(&read));
    VEC_EACH (symbol, object->elf.symbols)
        if (symbol->type == STT_FUNC && symbol->section != SHN_ABS &&
            object_symbol(object, symbol->name) == symbol &&
            !add_function(assembly, object, symbol, error))
            return false;
    return true;
}

static bool read_binary(Assembly *assembly, const char *bytes, size_t size, GError **error) {
    g_autoptr(GBytes) file = g_bytes_new(bytes, size);
    g_autoptr(GPtrArray) objects = bundle_unpack(file, error);
    if (!objects)
        return false;
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    for (unsigned i = 0; i < objects->len; i++)
        if (!add_object(assembly, objects->pdata[i], seen, error))
            return false;
    unsigned count = seen->len;
    g_ptr_array_add(seen, NULL);
    g_autofree char *names = g_strjoinv(", ", (char **)seen->pdata);
    if (!assembly->objects->len)
        return fail_with(error, ERROR_BAD_INPUT, "it holds no code for %s, only for %s",
                         assembly->target.cpu, names);
    return assembly->target.cpu || count == 1 ||
           fail_with(error, ERROR_BAD_INPUT,
                     "it holds code for several processors; pick one with --mcpu: %s", names);
}

static void assemble_ahead(Assembly *assembly) {
    const char *cpu = assembly->target.cpu;
    uint32_t features = gcn_target_features(cpu);
    assembly->is_only_text = false;
    for (unsigned i = 0; features && i < assembly->listings->len; i++) {
        const Listing *listing = assembly->listings->pdata[i];
        code_assemble(assembly, listing, cpu,
                      features & GFX9 || !listing->settings.is_wave32 ? 64 : 32);
    }
}

Assembly *assembly_read(const char *bytes, size_t size, const char *name, const char *cpu,
                        GError **error) {
    if (!bundle_detect(bytes, size)) {
        Assembly *assembly = assembly_parse(bytes, size, name, cpu, error);
        if (assembly)
            assemble_ahead(assembly);
        return assembly;
    }
    g_autoptr(Assembly) assembly = assembly_new(name, cpu);
    if (read_binary(assembly, bytes, size, error))
        return g_steal_pointer(&assembly);
    g_prefix_error(error, "%s: error: ", name);
    return NULL;
}

void assembly_free(Assembly *assembly) {
    if (!assembly)
        return;
    g_hash_table_unref(assembly->by_name);
    g_ptr_array_unref(assembly->listings);
    g_ptr_array_unref(assembly->objects);
    g_ptr_array_unref(assembly->assembled);
    g_string_chunk_free(assembly->strings);
    VEC_FREE(assembly->data_lines);
    mir_free(assembly->mir);
    g_free(assembly->name);
    g_free(assembly);
}

bool assembly_is_only_text(const Assembly *assembly) {
    return assembly->is_only_text;
}

const struct MirModule *assembly_mir(const Assembly *assembly) {
    return assembly->mir;
}

void assembly_set_reference(Assembly *assembly, const Assembly *reference) {
    assembly->reference = reference;
}

const Assembly *assembly_reference(const Assembly *assembly) {
    return assembly->reference;
}

unsigned assembly_function_count(const Assembly *assembly) {
    return assembly->listings->len;
}

const char *assembly_function_name(const Assembly *assembly, unsigned index) {
    return ((const Listing *)assembly->listings->pdata[index])->name;
}

bool assembly_defines(const Assembly *assembly, const char *function) {
    return assembly_listing(assembly, function);
}
