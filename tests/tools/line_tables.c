/* The source lines of instructions, on cubins from nvcc. */
#include "cubin/machine_code.h"
#include "testing.h"

#define FOLDER SOURCE_FOLDER "/tests/data/line_table/"

static const char *const MODES[] = {"-arch=sm_75", "-arch=sm_90", "-arch=sm_80 -rdc=true"};

typedef struct compiled {
    elf_file file;
    line_table lines;
} compiled;

static compiled compile(const char *source, const char *flags) {
    expect_exit(0, "'" NVCC "' -cubin '%s' -o k.cubin %s", source, flags);
    size_t bytes = 0;
    const void *data = read_bytes("k.cubin", &bytes);
    compiled self = {elf_open(data, bytes)};
    self.lines = line_table_read(&self.file);
    return self;
}

static void compiled_free(compiled *self) {
    line_table_free(&self->lines);
    elf_close(&self->file);
}

/* The location of the line that ends with this comment. */
static source_location marked(const char *name, const char *comment) {
    const char *path = TEXT(FOLDER "%s", name);
    const char *line = expect_exit(0, "grep -n '// %s$' '%s'", comment, path).output;
    return (source_location){path, (int)strtol(line, NULL, 10)};
}

static const char *place_text(source_location at) {
    return at.file != NULL ? TEXT("%s:%d", at.file, at.line) : "nowhere";
}

/* The kernel has instructions of the kind, and all are at the location. */
static void assert_located(const compiled *self, const char *kernel, instruction_kind kind,
                           source_location expected) {
    machine_code code = machine_code_read(&self->file, &self->lines, kernel);
    for_this_test(code.items);
    size_t found = 0;
    for (const instruction *each = code.items; each < code.items + code.count; each++) {
        if (each->kind == kind) {
            assert_string_equal(place_text(each->location), place_text(expected));
            found++;
        }
    }
    assert_true(found > 0);
}

static void inlined_code_is_at_the_innermost_line_outside_the_toolkit(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(MODES); i++) {
        compiled cubin = compile(FOLDER "inlined.cu", TEXT("-lineinfo %s", MODES[i]));
        assert_located(&cubin, "inlining", KIND_LOAD, marked("inlined.cu", "load"));
        assert_located(&cubin, "inlining", KIND_ATOMIC, marked("inlined.cuh", "atomic"));
        assert_located(&cubin, "dividing", KIND_STORE, marked("inlined.cu", "store"));
        compiled_free(&cubin);
    }
}

static void a_routine_of_the_compiler_is_at_the_line_of_its_call(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(MODES); i++) {
        compiled cubin = compile(FOLDER "inlined.cu", TEXT("-lineinfo %s", MODES[i]));
        assert_located(&cubin, "dividing", KIND_FP64, marked("inlined.cu", "division"));
        compiled_free(&cubin);
    }
}

static void lines_may_be_far_apart_and_in_any_order(void **state) {
    (void)state;
    write_file("k.cu", "extern \"C\" __global__ void far(float *p) {\n"
                       "#line 70000 \"/a folder/later.cu\"\n"
                       "    float value = p[threadIdx.x];\n"
                       "#line 3 \"/a folder/later.cu\"\n"
                       "    *p = value;\n"
                       "}\n");
    compiled cubin = compile("k.cu", "-lineinfo -arch=sm_90");
    assert_located(&cubin, "far", KIND_LOAD, (source_location){"/a folder/later.cu", 70000});
    assert_located(&cubin, "far", KIND_STORE, (source_location){"/a folder/later.cu", 3});
    compiled_free(&cubin);
}

static void without_line_information_no_instruction_has_a_line(void **state) {
    (void)state;
    compiled cubin = compile(FOLDER "inlined.cu", "-arch=sm_90");
    assert_int_equal(cubin.lines.count, 0);
    assert_located(&cubin, "inlining", KIND_ATOMIC, (source_location){0});
    compiled_free(&cubin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(inlined_code_is_at_the_innermost_line_outside_the_toolkit),
        TEST(a_routine_of_the_compiler_is_at_the_line_of_its_call),
        TEST(lines_may_be_far_apart_and_in_any_order),
        TEST(without_line_information_no_instruction_has_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
