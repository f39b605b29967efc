// Starts a worker under one of the engines.
#pragma once

#include "fuzz/job.h"
#include "fuzz/oracle/board.h"

typedef enum { ENGINE_RANDOM, ENGINE_LIBFUZZER, ENGINE_AFL, ENGINE_COUNT } Engine;

const char *engine_name(Engine engine);
// Fails if the engine was not built or is not installed.
bool engine_choose(const char *name, Engine *engine, GError **error);

// `descriptor` is the board's.
Process *engine_start(Engine engine, const Job *job, Board *board, int descriptor, unsigned slot,
                      GError **error);
// Gives the worker a moment to tidy up, and frees it.
void engine_stop(Engine engine, Process *worker);
