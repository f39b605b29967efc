#include "core/gcn/read/object.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/read/msgpack.h"
#include "core/support/error.h"
#include "core/support/json.h"

#include <string.h>

// "Header": from code object 4 on, a feature has two bits; before, one that says it may be on.
static TargetId read_target(const Elf64_Ehdr *header) {
    enum { OSABI_HSA = 64, OSABI_PAL, OSABI_MESA, ABI_VERSION_4 = 2 };
    static const FeatureSetting settings[] = {FEATURE_OFF, FEATURE_ANY, FEATURE_OFF, FEATURE_ON};
    unsigned system = header->e_ident[EI_OSABI], flags = header->e_flags;
    bool is_new = system == OSABI_HSA && header->e_ident[EI_ABIVERSION] >= ABI_VERSION_4;
    return (TargetId){gcn_target_of_machine(flags & 0xff),
                      system >= OSABI_HSA && system <= OSABI_MESA ? SYSTEM_HSA + system - OSABI_HSA
                                                                  : SYSTEM_NONE,
                      settings[flags >> 8 & (is_new ? 3 : 1)],
                      settings[is_new ? flags >> 10 & 3 : flags >> 9 & 1]};
}

// Objects that were linked together each bring their own note.
static void merge_metadata(json_t *all, json_t *more) {
    const char *key;
    json_t *value;
    json_object_foreach (more, key, value)
        if (json_array_extend(json_object_get(all, key), value))
            json_object_set_nocheck(all, key, value);
}

static uint64_t padded(uint64_t size) {
    return (size + 3) / 4 * 4;
}

static bool read_notes(CodeObject *object, const ElfSection *notes, GError **error) {
    enum { NT_AMDGPU_METADATA = 32 };
    Elf64_Nhdr note;
    for (uint64_t at = 0; at + sizeof note <= notes->size;) {
        memcpy(&note, notes->bytes + at, sizeof note);
        uint64_t body = at + sizeof note + padded(note.n_namesz);
        if (body + note.n_descsz > notes->size)
            return fail_with(error, ERROR_BAD_INPUT, "a note lies beyond the end of %s",
                             notes->name);
        at = body + padded(note.n_descsz);
        if (note.n_type != NT_AMDGPU_METADATA || !note.n_descsz)
            continue;
        g_autoptr(json_t) metadata = msgpack_read(notes->bytes + body, note.n_descsz);
        if (!json_is_object(metadata))
            return fail_with(error, ERROR_BAD_INPUT, "its metadata is corrupt");
        merge_metadata(object->metadata, metadata);
    }
    return true;
}

static bool is_placed(const ElfSymbol *symbol) {
    return symbol->section != SHN_UNDEF && symbol->section != SHN_ABS;
}

// Some symbols of the linker's own mark the ends of sections, or lie outside them.
static bool lies_in_section(const Elf *elf, const ElfSymbol *symbol) {
    const ElfSection *section = &elf->sections.at[symbol->section];
    uint64_t offset = symbol->address - section->address;
    return offset <= section->size && symbol->size <= section->size - offset;
}

// An alias into a variable gets the size of the whole.
static bool starts_in_other_symbol(const Elf *elf, const ElfSymbol *alias) {
    VEC_EACH (symbol, elf->symbols)
        if (alias->type == STT_OBJECT && symbol->section == alias->section &&
            symbol->size == alias->size && alias->address - symbol->address <= symbol->size &&
            lies_in_section(elf, symbol))
            return true;
    return false;
}

CodeObject *object_read(GBytes *bytes, GError **error) {
    g_autoptr(CodeObject) object = g_new(CodeObject, 1);
    *object = (CodeObject){g_bytes_ref(bytes), .symbols = g_hash_table_new(g_str_hash, g_str_equal),
                           .metadata = json_object()};
    if (!elf_read(&object->elf, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
        return NULL;
    if (object->elf.header.e_machine != EM_AMDGPU) {
        fail_with(error, ERROR_BAD_INPUT, "it is not for AMDGPU");
        return NULL;
    }
    object->target = read_target(&object->elf.header);
    VEC_EACH (symbol, object->elf.symbols) {
        bool is_inside = !is_placed(symbol) || lies_in_section(&object->elf, symbol);
        if (!is_inside && (symbol->type == STT_FUNC || symbol->type == STT_OBJECT) &&
            !starts_in_other_symbol(&object->elf, symbol)) {
            fail_with(error, ERROR_BAD_INPUT, "%.200s lies outside its section", symbol->name);
            return NULL;
        }
        if (is_inside && symbol->section != SHN_UNDEF && *symbol->name)
            g_hash_table_insert(object->symbols, (char *)symbol->name, symbol);
    }
    VEC_EACH (section, object->elf.sections)
        if (section->type == SHT_NOTE && !read_notes(object, section, error))
            return NULL;
    return g_steal_pointer(&object);
}

void object_free(CodeObject *object) {
    if (!object)
        return;
    g_bytes_unref(object->bytes);
    elf_clear(&object->elf);
    g_hash_table_unref(object->symbols);
    json_decref(object->metadata);
    g_free(object);
}

const ElfSymbol *object_symbol(const CodeObject *object, const char *name) {
    return g_hash_table_lookup(object->symbols, name);
}

uint64_t object_symbol_size(const CodeObject *object, const ElfSymbol *symbol) {
    if (symbol->size || !is_placed(symbol))
        return symbol->size;
    const ElfSection *section = &object->elf.sections.at[symbol->section];
    uint64_t end = section->address + section->size;
    VEC_EACH (other, object->elf.symbols)
        if (other->section == symbol->section && other->address > symbol->address &&
            (other->type == STT_FUNC || symbol->type != STT_FUNC))
            end = MIN(end, other->address);
    return end - symbol->address;
}

// What its address keeps wherever the linker and the loader put its section.
static uint64_t symbol_alignment(const CodeObject *object, const ElfSymbol *symbol) {
    uint64_t bits = symbol->address | MAX(object->elf.sections.at[symbol->section].alignment, 1);
    return bits & -bits;
}

static const ElfSymbol *symbol_with_suffix(const CodeObject *object, const char *function,
                                           const char *suffix) {
    g_autofree char *name = g_strconcat(function, ".", suffix, NULL);
    return object_symbol(object, name);
}

static const json_t *first_pipeline(const CodeObject *object) {
    return json_array_get(json_object_get(object->metadata, "amdpal.pipelines"), 0);
}

static const json_t *metadata_entry(const CodeObject *object, const char *function) {
    g_autofree char *descriptor = g_strconcat(function, ".kd", NULL);
    size_t i;
    const char *key;
    json_t *entry;
    json_array_foreach (json_object_get(object->metadata, "amdhsa.kernels"), i, entry)
        if (!strcmp(text_or_empty(entry, ".symbol"), descriptor))
            return entry;
    json_object_foreach (json_object_get(first_pipeline(object), ".hardware_stages"), key, entry)
        if (!strcmp(text_or_empty(entry, ".entry_point_symbol"), function) ||
            !strcmp(text_or_empty(entry, ".entry_point"), function))
            return entry;
    return NULL;
}

// By its dword address, as PAL names it.
static int64_t pal_register(const CodeObject *object, const char *number) {
    const json_t *value =
        json_object_get(json_object_get(first_pipeline(object), ".registers"), number);
    return json_is_integer(value) ? (uint32_t)json_integer_value(value) : UNSAID;
}

int64_t object_ps_inputs(const CodeObject *object) {
    return pal_register(object, "41396");
}

static bool has_one_function(const CodeObject *object) {
    unsigned count = 0;
    VEC_EACH (symbol, object->elf.symbols)
        count += symbol->type == STT_FUNC && is_placed(symbol);
    return count == 1;
}

// Pairs of an address and a value, which do not say what function they are for.
static void read_config(const CodeObject *object, Settings *settings) {
    const ElfSection *config = elf_section_named(&object->elf, ".AMDGPU.config");
    uint32_t pair[2];
    if (!config || !config->bytes || !has_one_function(object))
        return;
    for (uint64_t at = 0; at + sizeof pair <= config->size; at += sizeof pair) {
        memcpy(pair, config->bytes + at, sizeof pair);
        settings_declare_register(settings, pair[0], pair[1]);
    }
}

static const uint8_t *descriptor_bytes(const CodeObject *object, const ElfSymbol *symbol) {
    return elf_bytes_at(&object->elf, symbol->address, KERNEL_DESCRIPTOR_BYTES);
}

static bool is_aligned(const CodeObject *object, const ElfSymbol *symbol, uint64_t alignment) {
    return !symbol || !is_placed(symbol) || symbol_alignment(object, symbol) >= alignment;
}

static const char *find_flaw(const CodeObject *object, const char *kernel,
                             const ElfSymbol *descriptor) {
    if (!is_aligned(object, object_symbol(object, kernel), KERNEL_ENTRY_ALIGNMENT) ||
        !is_aligned(object, descriptor, KERNEL_DESCRIPTOR_BYTES))
        return "the kernel or its descriptor is misaligned";
    if (json_array_size(json_object_get(object->metadata, "amdhsa.kernels")) &&
        !metadata_entry(object, kernel))
        return "the metadata does not list the kernel";
    return NULL;
}

bool object_describe(const CodeObject *object, const char *function, Descriptor *descriptor) {
    static const char *const resources[] = {"num_vgpr", "num_agpr", "numbered_sgpr",
                                            "private_seg_size", "has_dyn_sized_stack"};
    for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
        const ElfSymbol *symbol = symbol_with_suffix(object, function, resources[i]);
        if (symbol && symbol->section == SHN_ABS)
            settings_declare(&descriptor->settings, resources[i], (int64_t)symbol->address);
    }
    read_config(object, &descriptor->settings);
    const ElfSymbol *symbol = symbol_with_suffix(object, function, "kd");
    if (symbol && !descriptor_bytes(object, symbol))
        return false;
    if (symbol) {
        descriptor_read_bytes(descriptor, descriptor_bytes(object, symbol),
                              object->target.cpu ? gcn_target_features(object->target.cpu) : 0);
        descriptor->flaw = find_flaw(object, function, symbol);
    }
    return descriptor_read_metadata(descriptor, metadata_entry(object, function));
}

uint64_t object_entry(const CodeObject *object, const ElfSymbol *function) {
    enum { ENTRY_OFFSET = 16 };
    const ElfSymbol *symbol = symbol_with_suffix(object, function->name, "kd");
    if (!symbol || !descriptor_bytes(object, symbol) || object->elf.header.e_type == ET_REL)
        return function->address;
    uint64_t offset;
    memcpy(&offset, descriptor_bytes(object, symbol) + ENTRY_OFFSET, sizeof offset);
    return symbol->address + offset;
}

SymbolOffset object_place_of(const CodeObject *object, uint64_t address) {
    const ElfSection *section = elf_section_at(&object->elf, address);
    const ElfSymbol *nearest = NULL;
    VEC_EACH (symbol, object->elf.symbols)
        if (section && symbol->section == section - object->elf.sections.at &&
            object_symbol(object, symbol->name) == symbol && symbol->address <= address &&
            (!nearest || symbol->address > nearest->address ||
             (symbol->address == nearest->address && symbol->size > nearest->size)))
            nearest = symbol;
    if (nearest && address - nearest->address < object_symbol_size(object, nearest))
        return (SymbolOffset){nearest->name, (int64_t)(address - nearest->address)};
    return section ? (SymbolOffset){section->name, (int64_t)(address - section->address)}
                   : (SymbolOffset){0};
}

SymbolOffset object_relocation_target(const CodeObject *object, const ElfRelocation *relocation,
                                      int64_t bias) {
    uint64_t offset = (uint64_t)relocation->addend - bias;
    if (*relocation->symbol.name && relocation->symbol.type != STT_SECTION)
        return (SymbolOffset){relocation->symbol.name, (int64_t)offset};
    return object_place_of(object, relocation->symbol.address + offset);
}

bool object_data(const CodeObject *object, const char *name, Data *data) {
    const Elf *elf = &object->elf;
    const ElfSymbol *symbol = object_symbol(object, name);
    const ElfSection *section = !symbol             ? elf_section_named(elf, name)
                                : is_placed(symbol) ? &elf->sections.at[symbol->section]
                                                    : NULL;
    if (!section)
        return false;
    uint64_t start = symbol ? symbol->address : section->address;
    *data = (Data){section->bytes ? section->bytes + (start - section->address) : NULL,
                   symbol ? object_symbol_size(object, symbol) : section->size,
                   symbol ? symbol_alignment(object, symbol) : section->alignment,
                   section->flags & SHF_WRITE, .is_code = section->flags & SHF_EXECINSTR};
    const ElfRelocation *relocation;
    for (uint64_t at = start; (relocation = elf_relocation_in(elf, at, start + data->size));
         at = relocation->address + 1) {
        bool is_pointer =
            relocation->type == R_AMDGPU_ABS64 || relocation->type == R_AMDGPU_RELATIVE64;
        VEC_PUSH(data->pointers,
                 (DataPointer){relocation->address - start,
                               is_pointer ? object_relocation_target(object, relocation, 0)
                                          : (SymbolOffset){0}});
    }
    return true;
}
