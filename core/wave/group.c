#include "core/wave/group.h"

#include <string.h>

int workitem_axis(const WaveInput *input) {
    static const char prefix[] = "workitem.id.";
    if (input->kind == INPUT_ARGUMENT || input->kind == INPUT_GARBAGE ||
        !g_str_has_prefix(input->key, prefix))
        return -1;
    return input->key[strlen(prefix)] - 'x';
}

unsigned workitem_id_at(const unsigned *size, unsigned index, unsigned axis) {
    for (unsigned lower = 0; lower < axis; lower++)
        index /= size[lower];
    return index % size[axis];
}

bool group_has_whole_rows(const WaveGroup *group, unsigned wave_size) {
    const unsigned *size = group->size;
    return size[0] && (size[0] % wave_size == 0 || size[1] * size[2] == 1);
}

typedef struct {
    bool is_read[3];
    unsigned ids[3][MAX_LANES];
    LaneMask lanes;
    unsigned wave_size;
} WaveIds;

static bool fits_wave(const WaveIds *wave, const unsigned *size, unsigned first) {
    EACH_LANE (lane, wave->lanes) {
        if (first + lane >= size[0] * size[1] * size[2])
            return false;
        for (unsigned axis = 0; axis < 3; axis++)
            if (wave->is_read[axis] &&
                wave->ids[axis][lane] != workitem_id_at(size, first + lane, axis))
                return false;
    }
    return true;
}

static bool fits_size(const WaveIds *wave, const unsigned *size) {
    for (unsigned first = 0; first < size[0] * size[1] * size[2]; first += wave->wave_size)
        if (fits_wave(wave, size, first))
            return true;
    return false;
}

bool ids_fit_a_group(const WaveProgram *source, World *world, LaneMask lanes) {
    const WaveInterface *interface = source->interface;
    WaveIds wave = {.lanes = lanes, .wave_size = source->wave_size};
    bool reads_any = false;
    for (uint32_t index = 0; index < interface->inputs.count; index++) {
        int axis = workitem_axis(&interface->inputs.at[index]);
        if (axis < 0)
            continue;
        reads_any = wave.is_read[axis] = true;
        EACH_LANE (lane, lanes)
            wave.ids[axis][lane] = (unsigned)world_input(world, index, PART_VALUE, lane);
    }
    if (!reads_any || interface->group.size[0])
        return !reads_any || fits_size(&wave, interface->group.size);
    unsigned limit = interface->group.limit;
    for (unsigned x = limit; x; x--)
        for (unsigned y = limit / x; y; y--)
            if (fits_size(&wave, (unsigned[]){x, y, limit / x / y}))
                return true;
    return false;
}
