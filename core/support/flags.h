// Rows of a GOptionEntry table. Text is taken byte for byte, whatever the locale.
#pragma once

#include <glib.h>

#define TEXT_FLAG(name, to, value, help) {name, 0, 0, G_OPTION_ARG_FILENAME, to, help, value}
#define INT_FLAG(name, to, value, help) {name, 0, 0, G_OPTION_ARG_INT, to, help, value}
#define REAL_FLAG(name, to, value, help) {name, 0, 0, G_OPTION_ARG_DOUBLE, to, help, value}
#define SWITCH_FLAG(name, to, help) {name, 0, 0, G_OPTION_ARG_NONE, to, help, NULL}
#define TEXTS_FLAG(name, to, value, help) {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, to, help, value}
#define LONG_FLAG(name, to, value, help) {name, 0, 0, G_OPTION_ARG_INT64, to, help, value}
