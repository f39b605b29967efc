// Clang's documentation, "Clang Offload Bundler", "Bundled Binary File Layout".
#include "core/gcn/read/bundle.h"

#include "core/gcn/read/elf.h"
#include "core/support/error.h"

#include <string.h>

static const char magic[] = "__CLANG_OFFLOAD_BUNDLE__", compressed_magic[] = "CCOB";

static bool starts_with(const void *bytes, size_t size, const char *text) {
    return size >= strlen(text) && !memcmp(bytes, text, strlen(text));
}

bool bundle_detect(const void *bytes, size_t size) {
    return elf_detect(bytes, size) || starts_with(bytes, size, magic) ||
           (starts_with(bytes, size, compressed_magic) && memchr(bytes, '\0', size));
}

typedef struct {
    GBytes *file;
    const uint8_t *bytes;
    uint64_t start, end; // of what is left of the bundles
    GPtrArray *objects;
} Unpacker;

static bool take_number(const Unpacker *unpacker, uint64_t *at, uint64_t *number) {
    if (*at > unpacker->end || unpacker->end - *at < sizeof *number)
        return false;
    memcpy(number, unpacker->bytes + *at, sizeof *number);
    *at += sizeof *number;
    return true;
}

// Moves `start` past the bundle that lies there.
static bool unpack_one(Unpacker *unpacker, GError **error) {
    uint64_t start = unpacker->start, room = unpacker->end - start, at = start + strlen(magic);
    uint64_t count = 0, offset, size, id_size, last = 0;
    bool is_whole = take_number(unpacker, &at, &count);
    while (is_whole && count--) {
        is_whole = take_number(unpacker, &at, &offset) && take_number(unpacker, &at, &size) &&
                   take_number(unpacker, &at, &id_size) && id_size <= unpacker->end - at &&
                   offset <= room && size <= room - offset;
        if (!is_whole)
            break;
        if (memmem(unpacker->bytes + at, id_size, "amdgcn", strlen("amdgcn")) &&
            elf_detect(unpacker->bytes + start + offset, size))
            g_ptr_array_add(unpacker->objects,
                            g_bytes_new_from_bytes(unpacker->file, start + offset, size));
        at += id_size;
        last = MAX(last, start + offset + size);
    }
    unpacker->start = MAX(at, last);
    return is_whole || fail_with(error, ERROR_BAD_INPUT, "its offload bundle is cut off");
}

// The linker lays the bundles of several source files one after the other, with zeros between.
static bool unpack_all(Unpacker *unpacker, GError **error) {
    while (unpacker->start < unpacker->end) {
        const uint8_t *here = unpacker->bytes + unpacker->start;
        uint64_t room = unpacker->end - unpacker->start;
        if (starts_with(here, room, compressed_magic))
            return fail_with(error, ERROR_BAD_INPUT,
                             "its offload bundle is compressed; build with --no-offload-compress, "
                             "or take the code object out with clang-offload-bundler --unbundle");
        if (!starts_with(here, room, magic))
            unpacker->start++;
        else if (!unpack_one(unpacker, error))
            return false;
    }
    return true;
}

GPtrArray *bundle_unpack(GBytes *file, GError **error) {
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Unpacker unpacker = {file, g_bytes_get_data(file, NULL), 0, g_bytes_get_size(file), objects};
    if (elf_detect(unpacker.bytes, unpacker.end)) {
        g_auto(Elf) elf = {0};
        if (!elf_read(&elf, unpacker.bytes, unpacker.end, error))
            return NULL;
        const ElfSection *section = elf_section_named(&elf, ".hip_fatbin");
        if (elf.header.e_machine == EM_AMDGPU)
            g_ptr_array_add(objects, g_bytes_ref(file));
        unpacker.start = section && section->bytes ? section->bytes - unpacker.bytes : 0;
        unpacker.end = section && section->bytes ? unpacker.start + section->size : 0;
    }
    if (!unpack_all(&unpacker, error))
        return NULL;
    if (objects->len)
        return g_steal_pointer(&objects);
    fail_with(error, ERROR_BAD_INPUT, "it holds no machine code for AMDGPU");
    return NULL;
}
