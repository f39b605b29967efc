// The lemma behind validator/prove/divide_variable.c, for every divisor that it is used for.
#include "tests/support/test.h"
#include "validator/prove/divide.h"

#include <math.h>

// Whether 2^32 - 2y <= yz <= 2^32, for the z that llc's steps make of that reciprocal.
static bool refines_to_inverse(uint32_t y, float reciprocal) {
    const float just_below_2_to_32 = 0x1.fffffcp31f;
    float scaled = reciprocal * just_below_2_to_32;
    uint32_t z = scaled < 0x1p32f ? (uint32_t)scaled : UINT32_MAX;
    z += (uint64_t)z * (uint32_t)(-y * z) >> 32;
    return (UINT64_C(1) << 32) - (uint64_t)y * z <= 2 * (uint64_t)y;
}

// The floats within 1 ulp of 1 / y. Both products are exact.
static bool holds_for(uint32_t y) {
    float divisor = (float)y, nearest = 1 / divisor;
    double error = (double)nearest * divisor - 1;
    float below = nextafterf(nearest, 0);
    return refines_to_inverse(y, nearest) &&
           (error > 0 || refines_to_inverse(y, nextafterf(nearest, 2))) &&
           (error < 0 || refines_to_inverse(y, below)) &&
           (error != 0 || refines_to_inverse(y, nextafterf(below, 0)));
}

TEST(every_small_divisor_gets_its_inverse) {
    uint32_t y = 1;
    while (y < SAFE_DIVISOR_LIMIT && holds_for(y))
        y++;
    assert_int_equal(y, SAFE_DIVISOR_LIMIT);
}

TEST(a_larger_divisor_need_not) {
    assert_false(holds_for(24683721));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_small_divisor_gets_its_inverse),
                                       cmocka_unit_test(a_larger_divisor_need_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
