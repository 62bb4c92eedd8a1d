/* Values and rounding of the 16-bit types. elements.c has the round trip. */
#include "support/half.h"
#include "testing.h"

static const wm_type TYPES[] = {WM_F16, WM_BF16};

static void a_bf16_is_the_upper_half_of_a_float(void **state) {
    (void)state;
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        uint32_t word = bits << 16;
        float single = 0;
        memcpy(&single, &word, sizeof single);
        double value = half_to_double(WM_BF16, (uint16_t)bits);
        assert_true(isnan(single) ? isnan(value) : value == single);
    }
}

static void an_f16_has_the_limits_of_binary16(void **state) {
    (void)state;
    assert_near(half_to_double(WM_F16, 0x0001), 0x1p-24, 0);
    assert_near(half_to_double(WM_F16, 0x03FF), 0x1p-14 - 0x1p-24, 0);
    assert_near(half_to_double(WM_F16, 0x0400), 0x1p-14, 0);
    assert_near(half_to_double(WM_F16, 0x7BFF), 65504, 0);
    assert_near(half_to_double(WM_F16, 0xFC00), -INFINITY, 0);
    assert_true(isnan(half_to_double(WM_F16, 0x7C01)));
}

static void between_any_two_neighbors_the_nearer_wins_and_a_tie_goes_to_even(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(TYPES); i++) {
        wm_type type = TYPES[i];
        for (uint16_t low = 0; isfinite(half_to_double(type, (uint16_t)(low + 1))); low++) {
            double middle =
                (half_to_double(type, low) + half_to_double(type, (uint16_t)(low + 1))) / 2;
            assert_int_equal(half_from_double(type, nextafter(middle, 0)), low);
            assert_int_equal(half_from_double(type, nextafter(middle, INFINITY)), low + 1);
            assert_int_equal(half_from_double(type, middle), low + low % 2);
            assert_int_equal(half_from_double(type, -middle), 0x8000 | (low + low % 2));
        }
    }
}

static void values_beyond_the_range_keep_their_sign(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(TYPES); i++) {
        assert_int_equal(half_from_double(TYPES[i], 1e-300), 0);
        assert_int_equal(half_from_double(TYPES[i], -1e-300), 0x8000);
        assert_near(half_to_double(TYPES[i], half_from_double(TYPES[i], -1e300)), -INFINITY, 0);
    }
}

static void fp8_has_its_published_values(void **state) {
    (void)state;
    assert_near(half_to_double(WM_F8_E4M3, 0x7E), 448, 0);
    assert_near(half_to_double(WM_F8_E4M3, 0xF8), -256, 0);
    assert_near(half_to_double(WM_F8_E4M3, 0x01), 0x1p-9, 0);
    assert_true(isnan(half_to_double(WM_F8_E4M3, 0x7F)));
    assert_int_equal(half_from_double(WM_F8_E4M3, 500), 0x7F);
    for (uint16_t bits = 0; bits < 256; bits++) {
        double wide = half_to_double(WM_F16, (uint16_t)(bits << 8));
        assert_true(isnan(wide) ? isnan(half_to_double(WM_F8_E5M2, bits))
                                : half_to_double(WM_F8_E5M2, bits) == wide &&
                                      half_from_double(WM_F8_E5M2, wide) == bits);
        assert_int_equal(half_from_double(WM_F8_E4M3, half_to_double(WM_F8_E4M3, bits)), bits);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(fp8_has_its_published_values),
        TEST(a_bf16_is_the_upper_half_of_a_float),
        TEST(an_f16_has_the_limits_of_binary16),
        TEST(between_any_two_neighbors_the_nearer_wins_and_a_tie_goes_to_even),
        TEST(values_beyond_the_range_keep_their_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
