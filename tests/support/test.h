// cmocka with the headers that it needs first, and the checks that many tests share.
#pragma once

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

// Fails the test with the error's message, if there is one.
void assert_no_error(const GError *error);
