#include "core/gcn/lower/bench.h"

#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/resources.h"
#include "core/gcn/lower/state.h"

Machine *bench_open(Bench *bench, const GcnIntrinsics *own, const WaveBuilder *builder) {
    Machine *m = &bench->machine;
    *bench = (Bench){
        .code.blocks.count = 1, .settings = settings_unsaid(), .options.nans = NANS_OF_LANGREF};
    *m = (Machine){*builder,
                   builder->program->interface,
                   own->function,
                   &bench->code,
                   &own->function->signature,
                   &bench->settings,
                   true,
                   &bench->options,
                   own->function->code->features,
                   .wave_size = own->wave_size};
    machine_begin(m);
    m->lane_id = wave_emit(&m->builder, OP_LANE_ID, 32, 0, 0, 0, 0);
    write_location(m, LOCATION_EXEC, m->entry_exec = constant(m, m->wave_size, -1));
    read_modes(m);
    return m;
}

bool bench_close(Bench *bench, WaveBuilder *builder, GError **error) {
    Machine *m = &bench->machine;
    bool is_good = !m->error;
    *builder = m->builder;
    if (m->error)
        g_propagate_error(error, m->error);
    machine_clear(m);
    return is_good;
}

unsigned dwords_of(WaveScalarVec scalars) {
    return scalars.count ? (scalars.count * scalars.at[0].type.width + 31) / 32 : 0;
}

void bench_put(Machine *m, Location first, WaveScalarVec scalars) {
    for (uint32_t i = 0; i < scalars.count && scalars.at[i].value; i++) {
        unsigned width = scalars.at[i].type.width;
        Location location = first + i * width / 32;
        Reg value = scalars.at[i].value;
        write_registers(m, location,
                        width >= 32
                            ? value
                            : replace_field(m, read_location(m, location), i * width % 32, value));
    }
}

void bench_get(Machine *m, Location first, WaveScalarVec scalars) {
    VEC_EACH (scalar, scalars) {
        unsigned width = scalar->type.width, low = (scalar - scalars.at) * width;
        scalar->value =
            field(m, read_registers(m, first + low / 32, (width + 31) / 32), low % 32, width);
    }
}
