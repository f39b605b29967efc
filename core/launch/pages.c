// Memory, as pages that are filled when they are first touched. Global memory belongs to the run,
// LDS to a group, and private memory to a lane of a wave.
#include "core/launch/state.h"
#include "core/support/rng.h"

#include <string.h>

// A source may not count on what LDS or a local holds at first, and a target gets garbage there.
static void fill_with_garbage(const Runner *runner, Page *page, uint8_t flags) {
    Rng rng = {hash_combine(runner->launch->shape.seed + page->owner, page->address)};
    for (unsigned at = 0; at < PAGE_SIZE_BYTES; at += sizeof(uint64_t))
        memcpy(page->data + at, &(uint64_t){rng_next(&rng)}, sizeof(uint64_t));
    memset(page->flags, flags, PAGE_SIZE_BYTES);
}

static void fill_page(Runner *runner, Page *page) {
    const Buffer *buffer = launch_buffer(runner->launch, page->object);
    if (is_lds_address(page->address) || !buffer) {
        fill_with_garbage(runner, page, runner->is_source ? BYTE_TAINTED : 0);
    } else if (wave_is_local(page->object)) {
        fill_with_garbage(runner, page, BYTE_UNDEF);
    } else {
        page->initial = launch_page(runner->launch, buffer, page->address);
        memcpy(page->data, page->initial->data, PAGE_SIZE_BYTES);
        memcpy(page->flags, page->initial->flags, PAGE_SIZE_BYTES);
    }
}

static Page *find_in(Runner *runner, PageTable *table, unsigned owner, unsigned object,
                     uint64_t address) {
    address -= address % PAGE_SIZE_BYTES;
    Page **recent =
        &table->recent[(address / PAGE_SIZE_BYTES + 13 * object + owner) % RECENT_PAGES];
    Page *page = *recent;
    if (page && page->address == address && page->object == object && page->owner == owner)
        return page;
    uint64_t key = hash_combine(object << 8 | owner, address);
    page = word_map_get(&table->by_place, key);
    if (!page) {
        page = g_new0(Page, 1);
        page->address = address;
        page->object = object;
        page->owner = owner;
        fill_page(runner, page);
        runner->outcome.steps += STEPS_OF_A_PAGE;
        VEC_PUSH(table->all, page);
        word_map_set(&table->by_place, key, page);
    }
    return *recent = page;
}

// The owner of a private page is its lane, plus one.
Page *find_page(Wave *wave, unsigned lane, unsigned object, uint64_t address) {
    if (is_lds_address(address))
        return find_in(wave->runner, &wave->group->lds, 0, object, address);
    if ((wave_is_local(object) && object != OBJECT_RESULTS) || wave_is_private_address(address))
        return find_in(wave->runner, &wave->scratch, lane + 1, object, address);
    return find_in(wave->runner, &wave->runner->global, 0, object, address);
}

Page *runner_page(Runner *runner, unsigned object, uint64_t address) {
    return find_in(runner, &runner->global, 0, object, address);
}

const PageVec *runner_pages(const Runner *runner) {
    return &runner->global.all;
}

void runner_settle_byte(Runner *runner, Page *page, unsigned at, WaveType type) {
    if (!(page->flags[at] & BYTE_UNSET))
        return;
    if (page->initial->flags[at] & BYTE_UNSET) {
        launch_fill(runner->launch, page->initial, page->address + at, type);
        runner->outcome.steps += STEPS_OF_AN_ELEMENT;
    }
    page->data[at] = page->initial->data[at];
    page->flags[at] &= ~BYTE_UNSET;
}

void forget_object(Wave *wave, unsigned object) {
    VEC_EACH (it, wave->scratch.all) {
        Page *page = *it;
        if (page->object != object || !(wave->executor->active >> (page->owner - 1) & 1))
            continue;
        memset(page->flags, BYTE_UNDEF, PAGE_SIZE_BYTES);
        g_clear_pointer(&page->provenance, g_free);
        g_clear_pointer(&page->classes, g_free);
    }
}

void page_table_empty(PageTable *table) {
    if (!table->all.count)
        return;
    VEC_EACH (it, table->all) {
        g_free((*it)->provenance);
        g_free((*it)->bounds);
        g_free((*it)->shadows);
        g_free((*it)->atomic_shadows);
        for (WaveScope scope = 0; scope < SCOPE_LAUNCH; scope++)
            g_free((*it)->narrow_shadows[scope]);
        for (unsigned i = 0; (*it)->read_lists && i < PAGE_SIZE_BYTES; i++)
            VEC_FREE((*it)->read_lists[i].reads);
        g_free((*it)->read_lists);
        g_free((*it)->histories);
        g_free((*it)->classes);
        g_free(*it);
    }
    table->all.count = 0;
    word_map_clear(&table->by_place);
    memset(table->recent, 0, sizeof table->recent);
}

void page_table_clear(PageTable *table) {
    page_table_empty(table);
    VEC_FREE(table->all);
}
