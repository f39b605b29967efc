#include "tests/support/test.h"

void assert_no_error(const GError *error) {
    if (error)
        fail_msg("%s", error->message);
}
