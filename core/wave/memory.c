// A cell is filled from the world when it is first touched, and catches up with events lazily.
// Callees reach less than LLVM allows them to, which keeps every run a possible one.
#include "core/wave/memory.h"

#include "core/support/rng.h"

#include <string.h>

#define ALL_WILD (~(Bits)0)

void memory_start(Memory *memory, const WaveProgram *program, World *world) {
    if (memory->program != program)
        VEC_EACH (access, program->accesses)
            memory->has_provenance |= access->plane == PLANE_PROVENANCE;
    memory->program = program;
    memory->world = world;
    memory->in_atomic = false;
    if (memory->cells.count)
        memset(memory->slots, 0, memory->slot_count * sizeof *memory->slots);
    memory->cells.count = memory->snapshots.count = memory->arguments.count = 0;
    for (LaneMemory *lane = memory->lanes; lane < memory->lanes + MAX_LANES; lane++)
        lane->events.count = lane->escaped.count = lane->last_cell = 0;
}

void memory_clear(Memory *memory) {
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        VEC_FREE(memory->lanes[lane].events);
        VEC_FREE(memory->lanes[lane].escaped);
    }
    VEC_FREE(memory->cells);
    VEC_FREE(memory->snapshots);
    VEC_FREE(memory->arguments);
    g_free(memory->slots);
}

static Bits spread(uint8_t bytes, unsigned cell_width) {
    Bits mask = 0;
    for (unsigned byte = 0; byte < CELL_BYTES; byte++)
        if (bytes >> byte & 1)
            mask |= bits_ones(cell_width) << byte * cell_width;
    return mask;
}

static Bits get_plane(const Cell *cell, WavePlane plane) {
    return plane == PLANE_DATA         ? cell->data
           : plane == PLANE_POISON     ? cell->poison
           : plane == PLANE_UNDEF      ? cell->undef
           : plane == PLANE_FROM_UNDEF ? cell->from_undef
                                       : cell->provenance;
}

// Returns whether that changed anything.
static bool set_plane(Cell *cell, WavePlane plane, Bits mask, Bits value) {
    Bits old = get_plane(cell, plane);
    value = (old & ~mask) | (value & mask);
    if (plane == PLANE_DATA)
        cell->data = (uint64_t)value;
    else if (plane == PLANE_POISON)
        cell->poison = (uint8_t)value;
    else if (plane == PLANE_UNDEF)
        cell->undef = (uint8_t)value;
    else if (plane == PLANE_FROM_UNDEF)
        cell->from_undef = (uint8_t)value;
    else
        cell->provenance = value;
    return value != old;
}

static void fill_from_world(Memory *memory, Cell *cell, uint8_t bytes, uint32_t event) {
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++) {
        if (plane == PLANE_UNDEF || plane == PLANE_FROM_UNDEF ||
            (plane == PLANE_PROVENANCE && !memory->has_provenance))
            continue;
        Question question = {FACT_MEMORY, 0, cell->object, plane, cell->address, event};
        Bits mask = bytes == 0xff ? ~(Bits)0 : spread(bytes, wave_cell_width(plane));
        set_plane(cell, plane, mask, world_ask(memory->world, question, NULL));
    }
    cell->undef &= ~bytes;
    cell->from_undef &= ~bytes;
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        cell->tainted[plane] &= ~bytes;
}

static void fill_from_initializer(Memory *memory, Cell *cell, const WaveObject *object) {
    uint64_t start = cell->address - world_object_base(memory->world, object->id);
    for (unsigned byte = 0; byte < CELL_BYTES; byte++) {
        uint64_t offset = start + byte;
        if (offset >= object->size)
            continue;
        uint8_t data = object->contents[offset];
        VEC_EACH (relocation, object->relocations) {
            if (offset - relocation->offset >= relocation->bytes)
                continue;
            uint64_t addend = 0;
            for (unsigned i = relocation->bytes; i--;)
                addend = addend << 8 | object->contents[relocation->offset + i];
            addend += world_object_base(memory->world, relocation->target);
            data = (uint8_t)(addend >> 8 * (offset - relocation->offset));
            set_plane(cell, PLANE_PROVENANCE, spread(1 << byte, OBJECT_WIDTH),
                      (Bits)relocation->target << byte * OBJECT_WIDTH);
        }
        cell->data |= (uint64_t)data << 8 * byte;
        cell->poison |= (object->poison_bytes && object->poison_bytes[offset]) << byte;
        cell->undef |= (object->undef_bytes && object->undef_bytes[offset]) << byte;
    }
}

static Cell initial_cell(Memory *memory, Place place) {
    Cell cell = {.provenance = ALL_WILD,
                 .address = place.address,
                 .object = place.object,
                 .lane = place.lane};
    const WaveObject *named = wave_find_object(memory->program->interface, place.object);
    if (wave_is_local(place.object))
        cell.undef = 0xff;
    else if (named && named->contents)
        fill_from_initializer(memory, &cell, named);
    else
        fill_from_world(memory, &cell, 0xff, 0);
    if (wave_is_private_address(place.address) && !wave_is_local(place.object))
        cell.data ^= world_lane_difference(memory->world, place.lane, place.object, place.address);
    return cell;
}

static bool event_reaches(const Memory *memory, const Event *event, const Cell *cell,
                          WaveReach reach, uint64_t exempt) {
    if (reach == REACH_NOTHING)
        return false;
    for (uint32_t i = 0; i < event->call->arguments.count; i++) {
        const Concrete *argument = &memory->arguments.at[event->first_argument + i];
        if (argument->object == cell->object && !argument->poison)
            return cell->object != OBJECT_NONE && !(i < 64 && exempt >> i & 1);
    }
    if (reach < REACH_EVERYTHING)
        return false;
    for (uint32_t i = 0; i < event->escaped; i++)
        if (memory->lanes[cell->lane].escaped.at[i] == cell->object)
            return true;
    return cell->object < OBJECT_FIRST_NOALIAS;
}

// The world's callees leave alone what another module could not change.
static void let_callee_write(Memory *memory, Cell *cell, const WaveCall *call) {
    const WaveInterface *interface = memory->program->interface;
    const WaveObject *named = wave_find_object(interface, cell->object);
    if (call->synchronizes && (!named || named->kind == OBJECT_GLOBAL || named->captured)) {
        cell->published = 0;
        cell->synchronized = true;
    }
    if (interface->callees.at[call->callee].has_hidden_meaning || (named && named->is_sealed)) {
        memset(cell->tainted, 0xff, sizeof cell->tainted);
        return;
    }
    Question question = {FACT_EVENT_WRITES, 0, cell->object, 0, cell->address, cell->events};
    uint8_t bytes = (uint8_t)world_ask(memory->world, question, NULL);
    cell->changed |= bytes;
    if (bytes)
        fill_from_world(memory, cell, bytes, cell->events);
}

static void catch_up(Memory *memory, Cell *cell, uint32_t events) {
    while (cell->events < events) {
        const Event *event = &memory->lanes[cell->lane].events.at[cell->events++];
        const WaveCall *call = event->call;
        if (event_reaches(memory, event, cell, call->writes, call->unwritten_arguments) &&
            world_object_writable(memory->world, cell->object))
            let_callee_write(memory, cell, call);
    }
}

LaneMask memory_changed_constants(Memory *memory) {
    LaneMask lanes = 0;
    VEC_EACH (cell, memory->cells) {
        if (cell->constant)
            catch_up(memory, cell, memory->lanes[cell->lane].events.count);
        lanes |= cell->constant & cell->changed ? lane_bit(cell->lane) : 0;
    }
    return lanes;
}

Cell memory_unwritten_cell(Memory *memory, Place place, uint32_t events) {
    Cell cell = initial_cell(memory, place);
    catch_up(memory, &cell, events);
    return cell;
}

static uint32_t *find_slot(const Memory *memory, Place place) {
    for (uint64_t at =
             hash_word(place.address + ((uint64_t)(place.object << 6 | place.lane) << 40));
         ; at++) {
        uint32_t *slot = &memory->slots[at & (memory->slot_count - 1)];
        if (!*slot)
            return slot;
        const Cell *cell = &memory->cells.at[*slot - 1];
        if (cell->address == place.address && cell->object == place.object &&
            cell->lane == place.lane)
            return slot;
    }
}

static Cell *touch(Memory *memory, Place place) {
    if (2 * memory->cells.count >= memory->slot_count) {
        memory->slot_count = MAX(512, 4 * memory->slot_count);
        g_free(memory->slots);
        memory->slots = g_new0(uint32_t, memory->slot_count);
        for (uint32_t index = 0; index < memory->cells.count; index++) {
            const Cell *cell = &memory->cells.at[index];
            *find_slot(memory, (Place){cell->lane, cell->object, cell->address}) = index + 1;
        }
    }
    place.address &= ~(uint64_t)(CELL_BYTES - 1);
    LaneMemory *lane = &memory->lanes[place.lane];
    uint32_t *slot = find_slot(memory, place);
    if (!*slot) {
        VEC_PUSH(memory->cells, initial_cell(memory, place));
        VEC_LAST(memory->cells).next = lane->last_cell;
        lane->last_cell = *slot = memory->cells.count;
    }
    Cell *cell = &memory->cells.at[*slot - 1];
    catch_up(memory, cell, lane->events.count);
    return cell;
}

static bool note_class(const Memory *memory, Cell *cell, uint8_t bytes, unsigned alias_class,
                       bool stores) {
    uint64_t disjoint = memory->program->interface->disjoint_classes[alias_class], met = 0;
    for (unsigned half = 0; disjoint && half < 2; half++) {
        if (!(bytes >> 4 * half & 15))
            continue;
        met |= cell->stored_classes[half] | (stores ? cell->loaded_classes[half] : 0);
        (stores ? cell->stored_classes : cell->loaded_classes)[half] |= (uint64_t)1 << alias_class;
    }
    return !(met & disjoint);
}

static bool in_its_space(const WaveAccess *access, uint64_t address) {
    uint64_t aperture = address >> 32 << 32;
    return access->any_space || access->space != SPACE_GLOBAL ||
           (aperture != LDS_APERTURE && aperture != PRIVATE_APERTURE);
}

static void note_escape(LaneMemory *lane, unsigned object) {
    if (object >= OBJECT_FIRST_NOALIAS && object < OBJECT_FIRST_PRIVATE)
        index_add_once(&lane->escaped, object);
}

static bool is_shared(const Memory *memory, Place place) {
    if (wave_is_private_address(place.address) || place.object >= OBJECT_FIRST_PRIVATE)
        return false;
    if (place.object < OBJECT_FIRST_NOALIAS)
        return true;
    VEC_EACH (object, memory->lanes[place.lane].escaped)
        if (*object == place.object)
            return true;
    const WaveObject *named = wave_find_object(memory->program->interface, place.object);
    return named && named->kind == OBJECT_NOALIAS && !named->is_copy;
}

static bool transfer(Memory *memory, const WaveAccess *access, Place place, bool stores,
                     Bits *value, bool *tainted) {
    unsigned cell_width = wave_cell_width(access->plane);
    bool allowed = in_its_space(access, place.address);
    for (unsigned done = 0, count; done < access->bytes; done += count, place.address += count) {
        Cell *cell = touch(memory, place);
        unsigned first = place.address % CELL_BYTES;
        count = MIN(access->bytes - done, CELL_BYTES - first);
        uint8_t bytes = (uint8_t)(bits_ones(count) << first);
        uint8_t *taint = &cell->tainted[access->plane];
        Bits ones = bits_ones(count * cell_width);
        allowed &= note_class(memory, cell, bytes, access->alias_class, stores);
        if (!stores) {
            *value |= (get_plane(cell, access->plane) >> first * cell_width & ones)
                      << done * cell_width;
            *tainted |= (*taint & bytes) != 0;
            cell->read |= bytes;
            cell->constant |= access->region == REGION_CONSTANT ? bytes : 0;
            allowed &= !(cell->constant & cell->changed);
            continue;
        }
        memory->lanes[place.lane].changes +=
            set_plane(cell, access->plane, ones << first * cell_width,
                      *value >> done * cell_width << first * cell_width);
        cell->written |= bytes;
        cell->changed |= bytes;
        // llc widens an atomic on a byte to its word, which takes nothing from another thread.
        bool publishes = access->plane == PLANE_DATA && is_shared(memory, place) &&
                         !(memory->in_atomic && memory->program->is_machine_code);
        cell->published |= publishes ? bytes : 0;
        allowed &= !(cell->constant & bytes);
        *taint = *tainted ? *taint | bytes : *taint & ~bytes;
    }
    return allowed;
}

bool memory_load(Memory *memory, const WaveAccess *access, Place place, Bits *value,
                 bool *tainted) {
    *value = 0;
    return transfer(memory, access, place, false, value, tainted);
}

bool memory_store(Memory *memory, const WaveAccess *access, Place place, Bits value, bool tainted) {
    if (access->plane == PLANE_PROVENANCE && place.object < OBJECT_FIRST_NOALIAS)
        note_escape(&memory->lanes[place.lane], (uint16_t)value);
    return transfer(memory, access, place, true, &value, &tainted);
}

Concrete cell_byte(const Cell *cell, unsigned byte) {
    uint8_t tainted =
        cell->tainted[PLANE_DATA] | cell->tainted[PLANE_UNDEF] | cell->tainted[PLANE_PROVENANCE];
    return (Concrete){.value = (uint8_t)(cell->data >> 8 * byte),
                      .object = (uint16_t)(cell->provenance >> OBJECT_WIDTH * byte),
                      .poison = cell->poison >> byte & 1,
                      .tainted = tainted >> byte & 1,
                      .poison_tainted = cell->tainted[PLANE_POISON] >> byte & 1};
}

Cell memory_cell(Memory *memory, Place place) {
    return *touch(memory, place);
}

void memory_forget(Memory *memory, unsigned lane, unsigned object) {
    for (uint32_t at = memory->lanes[lane].last_cell; at; at = memory->cells.at[at - 1].next) {
        Cell *cell = &memory->cells.at[at - 1];
        if (cell->object != object)
            continue;
        uint32_t next = cell->next;
        *cell = initial_cell(memory, (Place){lane, object, cell->address});
        cell->next = next;
        cell->events = memory->lanes[lane].events.count;
    }
}

void memory_written_cells(Memory *memory, unsigned lane, CellVec *cells) {
    for (uint32_t at = memory->lanes[lane].last_cell; at; at = memory->cells.at[at - 1].next) {
        Cell *cell = &memory->cells.at[at - 1];
        if (!cell->written || cell->object >= OBJECT_FIRST_PRIVATE)
            continue;
        catch_up(memory, cell, memory->lanes[lane].events.count);
        VEC_PUSH(*cells, *cell);
    }
}

bool memory_event_reads(const Memory *memory, const Event *event, const Cell *cell) {
    return event_reaches(memory, event, cell, event->call->reads, event->call->unread_arguments);
}

uint32_t memory_add_event(Memory *memory, unsigned lane, const WaveInst *inst,
                          const Concrete *arguments) {
    const WaveCall *call = &memory->program->calls.at[inst->imm];
    LaneMemory *view = &memory->lanes[lane];
    Event event = {.inst = inst,
                   .call = call,
                   .first_argument = memory->arguments.count,
                   .first_cell = memory->snapshots.count,
                   .end_cell = memory->snapshots.count,
                   .escaped = view->escaped.count};
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        VEC_PUSH(memory->arguments, arguments[i]);
        if (i < 64 && call->captured_arguments >> i & 1 && !arguments[i].poison)
            note_escape(view, arguments[i].object);
    }
    if (call->reads != REACH_NOTHING)
        memory_written_cells(memory, lane, &memory->snapshots);
    uint32_t copied = memory->snapshots.count - event.first_cell;
    for (uint32_t at = event.first_cell; at < memory->snapshots.count; at++) {
        const Cell *cell = &memory->snapshots.at[at];
        if (memory_event_reads(memory, &event, cell))
            memory->snapshots.at[event.end_cell++] = *cell;
    }
    memory->snapshots.count = event.end_cell;
    VEC_PUSH(view->events, event);
    return copied;
}
