#include "testing.h"
#include "worker/element.h"
#include "worker/name_cache.h"

static void every_half_survives_the_round_trip(void **state) {
    (void)state;
    for (unsigned i = 0; i < 2 * 65536; i++) {
        wm_type type = i < 65536 ? WM_F16 : WM_BF16;
        uint16_t bits = (uint16_t)i;
        double value = wm_from_half(type, bits);
        assert_int_equal(elements_hold_nan(type, &bits, 1), isnan(value) != 0);
        assert_true(isnan(value) ? isnan(wm_from_half(type, wm_to_half(type, value)))
                                 : wm_to_half(type, value) == bits);
    }
}

static void halves_round_to_the_nearest_even(void **state) {
    (void)state;
    assert_int_equal(wm_to_half(WM_F16, 1), 0x3C00);
    assert_int_equal(wm_to_half(WM_F16, 1 + 0x1p-11), 0x3C00);
    assert_int_equal(wm_to_half(WM_F16, 1 + 0x3p-11), 0x3C02);
    assert_int_equal(wm_to_half(WM_F16, 65519), 0x7BFF);
    assert_int_equal(wm_to_half(WM_F16, 65520), 0x7C00);
    assert_int_equal(wm_to_half(WM_F16, -0x1p-24), 0x8001);
    assert_int_equal(wm_to_half(WM_BF16, 3.140625), 0x4049);
    assert_int_equal(wm_to_half(WM_BF16, 1e300), 0x7F80);
}

static void uniform_values_fill_their_bounds_and_no_more(void **state) {
    (void)state;
    for (int type = WM_I8; type <= WM_F8_E5M2; type++) {
        const element_type *element = element_type_of((wm_type)type);
        double low = element->min < 0 ? -3 : 1;
        generator_spec spec;
        assert_true(generator_from_bounds((wm_type)type, low, 4, &spec));
        void *data = for_this_test(allocate(2000, element->size));
        double min = INFINITY;
        double max = -INFINITY;
        for (size_t i = 0; i < 2000; i++) {
            generator_store(&spec, data, i);
            min = fmin(min, (double)element_read((wm_type)type, data, i));
            max = fmax(max, (double)element_read((wm_type)type, data, i));
        }
        assert_near(min, low + 0.025, 0.0251);
        assert_near(max, 4 - 0.025, 0.0251);
    }
    assert_false(generator_from_bounds(WM_U8, 0, 256, &(generator_spec){0}));
    assert_false(generator_from_bounds(WM_I32, 0.2, 0.8, &(generator_spec){0}));
    assert_false(generator_from_bounds(WM_F32, NAN, 1, &(generator_spec){0}));
}

static void a_checksum_sees_every_byte_and_their_order(void **state) {
    (void)state;
    uint64_t *words = for_this_test(allocate(3, sizeof *words));
    words[0] = 1;
    words[1] = 2;
    uint64_t sum = checksum_of(words, 21);
    for (size_t i = 0; i < 24; i++) {
        ((unsigned char *)words)[i] ^= 0x10;
        assert_int_equal(checksum_of(words, 21) != sum, i < 21);
        ((unsigned char *)words)[i] ^= 0x10;
    }
    words[0] = 2;
    words[1] = 1;
    assert_int_not_equal(checksum_of(words, 21), sum);
}

static void a_name_is_found_by_its_text_whatever_its_address_held(void **state) {
    (void)state;
    text_list names = text_split("x0,x1,x2", ",");
    name_cache cache = {0};
    char reused[8];
    for (int i = 0; i < 100; i++) {
        int wanted = (int)random_below(4);
        snprintf(reused, sizeof reused, "x%d", wanted);
        assert_int_equal(name_cache_find(&cache, &names, reused), wanted < 3 ? wanted : -1);
    }
    assert_int_equal(name_cache_find(&cache, &names, NULL), -1);
    text_list_free(&names);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_half_survives_the_round_trip),
        TEST(halves_round_to_the_nearest_even),
        TEST(uniform_values_fill_their_bounds_and_no_more),
        TEST(a_checksum_sees_every_byte_and_their_order),
        TEST(a_name_is_found_by_its_text_whatever_its_address_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
