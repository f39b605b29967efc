#include "validator/launch/run.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "validator/launch/explain.h"
#include "validator/launch/npy.h"
#include "validator/launch/recipe.h"
#include "validator/launch/witness.h"

#include <inttypes.h>
#include <string.h>

enum { DRAWS = 40, STEPS_OF_A_DRAW = 1 << 22 };
static const uint64_t step_limit = UINT64_C(1) << 36;

// The first recipe on which the program returns with no race, or else the last.
static json_t *draw_witness(Runner *runner, const Launch *given, uint64_t seed, GError **error) {
    g_auto(Needs) needs = {0};
    if (!needs_of(&needs, runner_program(runner))) {
        fail_with(error, ERROR_UNSUPPORTED, "a pointer argument that no launch can give");
        return NULL;
    }
    Rng rng = {seed};
    for (unsigned number = 0;; number++) {
        Recipe recipe = recipe_draw(&needs, number, &rng);
        recipe.shape = given->shape;
        recipe.shape.seed = rng_next(&rng);
        g_autoptr(Launch) launch = recipe_launch(&needs, &recipe);
        const LaunchOutcome *outcome = runner_run(
            runner, launch,
            (LaunchOptions){.finds_races = true,
                            .step_limit = STEPS_OF_A_DRAW * volume_of(recipe.shape.grid)});
        if ((!outcome->end && !outcome->has_race) || number == DRAWS)
            return launch_to_json(launch, runner_program(runner), runner);
    }
}

static void overlay(uint8_t *bytes, const Buffer *buffer, uint64_t address, const uint8_t *data) {
    for (unsigned at = 0; at < PAGE_SIZE_BYTES; at++)
        if (address + at - buffer->base < buffer->size)
            bytes[address + at - buffer->base] = data[at];
}

// A buffer that came from a NumPy array goes back as one.
static bool write_buffer(const Runner *runner, const Launch *launch, const Buffer *buffer,
                         const json_t *json, const char *folder, GError **error) {
    const char *source = json_text_at(json, "file");
    g_autoptr(GBytes) header = NULL;
    g_autoptr(GBytes) array = source ? array_file_read(source, &header, NULL) : NULL;
    gsize start = header && g_bytes_get_size(array) == buffer->size ? g_bytes_get_size(header) : 0;
    g_autofree uint8_t *bytes = g_try_malloc0(start + buffer->size + 1);
    if (!bytes)
        return fail_with(error, ERROR_SYSTEM, "there is no memory to write %s", buffer->name);
    if (start)
        memcpy(bytes, g_bytes_get_data(header, NULL), start);
    VEC_EACH (page, launch->pages)
        if ((*page)->buffer == buffer)
            overlay(bytes + start, buffer, (*page)->address, (*page)->data);
    VEC_EACH (page, *runner_pages(runner))
        if ((*page)->object == buffer->object)
            overlay(bytes + start, buffer, (*page)->address, (*page)->data);
    g_autofree char *name = g_uri_escape_string(buffer->name, "@", TRUE);
    g_autofree char *path = g_strconcat(folder, "/", name, start ? ".npy" : ".bin", NULL);
    return file_write(path, (const char *)bytes, (gssize)(start + buffer->size), error);
}

static void describe_writes(GString *text, const Runner *runner, const Buffer *buffer) {
    uint64_t count = 0, first = UINT64_MAX, last = 0;
    VEC_EACH (it, *runner_pages(runner)) {
        const Page *page = *it;
        for (unsigned at = 0;
             page->is_written && page->object == buffer->object && at < PAGE_SIZE_BYTES; at++)
            if (page->flags[at] & BYTE_WRITTEN) {
                count++;
                first = MIN(first, page->address + at - buffer->base);
                last = MAX(last, page->address + at - buffer->base);
            }
    }
    if (count)
        g_string_append_printf(
            text, "  writes %" PRIu64 " bytes of %s, from %" PRIu64 " to %" PRIu64 "\n", count,
            buffer->name, first, last);
}

static bool has_stray_store(const Runner *runner, const Launch *launch, uint64_t *address) {
    VEC_EACH (it, *runner_pages(runner)) {
        const Buffer *buffer = launch_buffer(launch, (*it)->object);
        for (unsigned at = 0;
             (*it)->is_written && (*it)->object != OBJECT_RESULTS && at < PAGE_SIZE_BYTES; at++) {
            *address = (*it)->address + at;
            if ((*it)->flags[at] & BYTE_WRITTEN &&
                (!buffer || *address - buffer->base >= buffer->size))
                return true;
        }
    }
    return false;
}

// Returns whether all went well.
static bool describe_run(GString *text, const Runner *runner, const Launch *launch,
                         const LaunchOutcome *outcome) {
    describe_shape(text, &launch->shape);
    describe_arguments(g_string_append(text, "; scalars: "), launch);
    g_string_append(text, "\n  ");
    if (outcome->end)
        describe_launch_end(text, runner, launch, outcome);
    else
        g_string_append_printf(text, "returns after %" PRIu64 " wave-instructions",
                               outcome->instructions);
    if (outcome->has_race && outcome->race.is_certain)
        describe_race(g_string_append(text, "\n  race: "), runner, launch, &outcome->race);
    g_string_append_c(text, '\n');
    VEC_EACH (buffer, launch->buffers)
        describe_writes(text, runner, *buffer);
    uint64_t address;
    if (!has_stray_store(runner, launch, &address))
        return !outcome->end;
    g_string_append_printf(text, "  stores outside every buffer, at 0x%" PRIx64 "\n", address);
    return false;
}

bool run_launch(WaveProgram *program, LaunchRequest request, GString *text, bool *has_returned,
                GError **error) {
    g_autoptr(Runner) runner = runner_new(program, false);
    const Prepared *prepared = runner_program(runner);
    g_autoptr(json_t) witness = json_incref((json_t *)request.witness);
    g_autoptr(Launch) launch = launch_from_json(prepared, witness, true, error);
    if (launch && !json_object_get(witness, "args") && !json_object_get(witness, "buffers")) {
        json_decref(witness);
        witness = draw_witness(runner, launch, request.seed, error);
        launch_free(launch);
        launch = witness ? launch_from_json(prepared, witness, true, error) : NULL;
    }
    if (!launch || (request.save && !file_write_json(request.save, witness, error)))
        return false;
    const LaunchOutcome *outcome =
        runner_run(runner, launch, (LaunchOptions){.finds_races = true, .step_limit = step_limit});
    *has_returned = describe_run(text, runner, launch, outcome);
    VEC_EACH (buffer, launch->buffers)
        if (request.folder && ((*buffer)->is_given || *(*buffer)->name == '@') &&
            buffer_is_global(*buffer) &&
            !write_buffer(runner, launch, *buffer,
                          json_object_get(json_object_get(witness, "buffers"), (*buffer)->name),
                          request.folder, error))
            return false;
    return true;
}
