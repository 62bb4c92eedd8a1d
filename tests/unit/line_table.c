/* Reading the lines of a damaged cubin. The cubin is a stored one, so that this also runs in the
 * build with sanitizers, which has no nvcc. */
#include "cubin/machine_code.h"
#include "testing.h"

#define CUBIN SOURCE_FOLDER "/tests/data/line_table/inlined.cubin"

enum { ATTEMPTS = 2000 };

static size_t count_located(const elf_file *file, const line_table *lines, const char *kernel) {
    machine_code code = machine_code_read(file, lines, kernel);
    size_t located = 0;
    for (size_t i = 0; i < code.count; i++) {
        source_location at = code.items[i].location;
        assert_true(at.file == NULL || (strlen(at.file) > 0 && at.line > 0));
        located += at.file != NULL;
        size_t producers[MAX_PRODUCERS];
        for (size_t left = machine_code_producers(&code, i, i % 2 == 0, producers); left > 0;) {
            assert_in_range(producers[--left], 0, code.count - 1);
        }
    }
    free(code.items);
    return located;
}

/* How many instructions have a line. */
static size_t read_lines(const void *data, size_t bytes) {
    elf_file file = elf_open(data, bytes);
    line_table lines = line_table_read(&file);
    size_t located =
        count_located(&file, &lines, "inlining") + count_located(&file, &lines, "dividing");
    line_table_free(&lines);
    elf_close(&file);
    return located;
}

static Elf64_Shdr header_of(const void *data, size_t bytes, const char *section) {
    elf_file file = elf_open(data, bytes);
    size_t index = elf_find_section(&file, section);
    assert_true(index < file.count);
    Elf64_Shdr header = file.sections[index].header;
    elf_close(&file);
    return header;
}

/* Half of the new bytes are values that end a text, or continue a number. */
static void damage(uint8_t *start, size_t bytes) {
    static const uint8_t SPECIAL[] = {0, 1, 0x7f, 0x80, 0xff};
    for (uint64_t left = 1 + random_below(8); left > 0; left--) {
        start[random_below(bytes)] =
            left % 2 == 0 ? SPECIAL[random_below(LENGTH(SPECIAL))] : (uint8_t)random_below(256);
    }
}

static void damage_to_any_part_is_survived(void **state) {
    (void)state;
    size_t bytes = 0;
    const uint8_t *data = read_bytes(CUBIN, &bytes);
    size_t whole = read_lines(data, bytes);
    Elf64_Ehdr file;
    memcpy(&file, data, sizeof file);
    const Elf64_Shdr parts[] = {
        {.sh_size = sizeof file},
        {.sh_offset = file.e_shoff, .sh_size = file.e_shnum * sizeof(Elf64_Shdr)},
        header_of(data, bytes, ".debug_line"),
        header_of(data, bytes, ".rela.debug_line"),
        header_of(data, bytes, ".symtab"),
        {.sh_size = bytes}};
    uint8_t *copy = for_this_test(allocate(bytes, 1));
    for (const Elf64_Shdr *part = parts; part < parts + LENGTH(parts); part++) {
        size_t with_fewer = 0;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            memcpy(copy, data, bytes);
            damage(copy + part->sh_offset, part->sh_size);
            with_fewer += read_lines(copy, bytes) < whole;
        }
        assert_in_range(with_fewer, 1, ATTEMPTS - 1);
    }
}

static void a_cubin_that_is_cut_off_has_all_its_lines_or_none(void **state) {
    (void)state;
    size_t bytes = 0;
    const void *data = read_bytes(CUBIN, &bytes);
    size_t whole = read_lines(data, bytes);
    assert_true(whole > 0);
    for (size_t kept = 1; kept < bytes; kept++) {
        void *copy = memcpy(allocate(kept, 1), data, kept);
        size_t located = read_lines(copy, kept);
        free(copy);
        assert_true(located == 0 || located == whole);
    }
}

static void a_table_that_is_cut_off_gives_the_rows_before_the_cut(void **state) {
    (void)state;
    size_t bytes = 0;
    const void *data = read_bytes(CUBIN, &bytes);
    elf_file file = elf_open(data, bytes);
    line_table whole = line_table_read(&file);
    Elf64_Shdr *header = &file.sections[elf_find_section(&file, ".debug_line")].header;
    for (size_t before = whole.count; header->sh_size-- > 0;) {
        line_table part = line_table_read(&file);
        assert_true(part.count == before || part.count + 1 == before);
        for (size_t i = 0; i < part.count; i++) {
            assert_int_equal(part.rows[i].offset, whole.rows[i].offset);
            assert_int_equal(part.rows[i].location.line, whole.rows[i].location.line);
        }
        before = part.count;
        line_table_free(&part);
    }
    assert_true(whole.count > 0);
    line_table_free(&whole);
    elf_close(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(damage_to_any_part_is_survived),
        TEST(a_cubin_that_is_cut_off_has_all_its_lines_or_none),
        TEST(a_table_that_is_cut_off_gives_the_rows_before_the_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
