#include "core/gcn/read/code.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/read/disassemble.h"
#include "core/support/error.h"

#include <inttypes.h>
#include <string.h>

static const char *refusal_of(const Assembled *assembled, const Statement *statement) {
    return statement->is_label
               ? NULL
               : g_hash_table_lookup(assembled->refusals, GUINT_TO_POINTER(statement->line));
}

static unsigned count_refusals(const Assembled *assembled, const Listing *listing) {
    unsigned count = 0;
    VEC_EACH (statement, listing->statements)
        count += refusal_of(assembled, statement) != NULL;
    return assembled->object ? count : UINT_MAX;
}

static bool names_halves(const Listing *listing) {
    VEC_EACH (statement, listing->statements)
        for (const char *dot = statement->text;
             *statement->text == 'v' && (dot = strchr(dot + 1, '.'));)
            if (g_ascii_isdigit(dot[-1]) && (dot[1] == 'l' || dot[1] == 'h'))
                return true;
    return false;
}

const Assembled *code_assemble(const Assembly *assembly, const Listing *listing, const char *cpu,
                               unsigned wave_size) {
    enum { OTHER_HALVES = 1, OTHER_WAVE_SIZE = 2 };
    uint32_t features = gcn_target_features(cpu);
    unsigned open =
        (features & GFX11_UP ? OTHER_HALVES : 0) |
        (features & GFX10_UP && listing->settings.is_wave32 == UNSAID ? OTHER_WAVE_SIZE : 0);
    bool has_halves = features & GFX11_UP && names_halves(listing);
    const Assembled *best = assemble(assembly, (Dialect){cpu, wave_size, has_halves});
    for (unsigned other = 1; other <= open && count_refusals(best, listing); other++) {
        if (other & ~open)
            continue;
        const Assembled *candidate =
            assemble(assembly, (Dialect){cpu, other & OTHER_WAVE_SIZE ? 96 - wave_size : wave_size,
                                         has_halves ^ (other & OTHER_HALVES)});
        if (count_refusals(candidate, listing) < count_refusals(best, listing))
            best = candidate;
    }
    return best;
}

static bool is_directive(const Statement *statement) {
    return *statement->text == '.' && !statement->is_label;
}

// Gives each decoded instruction the line whose bytes it starts in, and puts the labels between.
static bool merge_with_text(const Assembled *assembled, const Listing *listing,
                            const StatementVec *decoded, Code *code, GError **error) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *written = &listing->statements.at[i];
        uint64_t end = assembled_address(assembled, listing, i + 1);
        // Data before a label may decode as the start of an instruction that runs past it.
        if (written->is_label && next &&
            decoded->at[next - 1].address + decoded->at[next - 1].size > end && end)
            return fail_with(error, ERROR_UNSUPPORTED, "a label inside an instruction at line %u",
                             written->line);
        if (written->is_label)
            VEC_PUSH(code->statements, *written);
        for (; next < decoded->count && decoded->at[next].address < end; next++) {
            Statement statement = *written;
            statement.address = decoded->at[next].address;
            statement.size = decoded->at[next].size;
            statement.refusal = refusal_of(assembled, written);
            // The text of a symbol says more than its relocation: a private one has no name there.
            bool is_relocated = elf_relocation_in(&assembled->object->elf, statement.address,
                                                  statement.address + statement.size);
            if (!statement.refusal && !is_relocated)
                statement.code = decoded->at[next].code;
            if (statement.code && is_directive(written))
                statement.text = statement.code;
            VEC_PUSH(code->statements, statement);
        }
    }
    return true;
}

bool code_of_text(const Assembly *assembly, const Listing *listing, const char *cpu,
                  unsigned wave_size, GStringChunk *strings, Code *code, GError **error) {
    const Assembled *assembled = code_assemble(assembly, listing, cpu, wave_size);
    *code = (Code){.object = assembled->object, assembled->failure, assembled->dialect.wave_size};
    if (!code->object)
        return true;
    Encoded encoded = {cpu, code->wave_size, .address = assembled_address(assembled, listing, 0),
                       .is_well_formed = true};
    encoded.size =
        assembled_address(assembled, listing, listing->statements.count) - encoded.address;
    encoded.bytes = elf_bytes_at(&code->object->elf, encoded.address, encoded.size);
    if (!encoded.bytes && encoded.size)
        return fail_with(error, ERROR_UNSUPPORTED, "code that the assembler put in several places");
    VEC_EACH (statement, listing->statements)
        encoded.is_well_formed &=
            !is_directive(statement) || g_str_has_prefix(statement->text, ".p2align");
    StatementVec decoded = {0};
    bool good = disassemble(&encoded, strings, &decoded, error) &&
                merge_with_text(assembled, listing, &decoded, code, error);
    VEC_FREE(decoded);
    return good;
}

bool code_of_object(const Listing *listing, unsigned wave_size, GStringChunk *strings, Code *code,
                    GError **error) {
    const CodeObject *object = listing->object;
    *code = (Code){.object = object, .wave_size = wave_size};
    Encoded encoded = {object->target.cpu, wave_size, .address = listing->symbol->address,
                       .size = object_symbol_size(object, listing->symbol)};
    encoded.bytes = elf_bytes_at(&object->elf, encoded.address, encoded.size);
    if (!encoded.bytes && encoded.size)
        return fail_with(error, ERROR_UNSUPPORTED,
                         "a function outside the sections that are loaded");
    if (!disassemble(&encoded, strings, &code->statements, error))
        return false;
    VEC_EACH (statement, code->statements) {
        g_autofree char *text =
            g_strdup_printf("%s // %" PRIX32, statement->code, (uint32_t)statement->address);
        statement->text = g_string_chunk_insert(strings, text);
        statement->line = statement - code->statements.at + 1;
    }
    return true;
}
