/* The hashes and barriers of machine code, on cubins from nvcc. */
#include <sys/mman.h>

#include "cubin/barriers.h"
#include "cubin/hashes.h"
#include "testing.h"

static const char SOURCE[] =
    "__device__ __noinline__ float inner(float x) { return x * FACTOR; }\n"
    "__device__ __noinline__ float outer(float x) { return x < 9 ? outer(inner(x)) + 1 : x; }\n"
    "#ifdef MORE\n"
    "__global__ void more(int *p) { *p = 1; }\n"
    "#endif\n"
    "extern \"C\" __global__ void calling(float *p) { *p = outer(*p); }\n"
    "extern \"C\" __global__ void NAME(float *p) { p[threadIdx.x] += 1; }\n";

typedef struct hashes {
    uint64_t calling;
    uint64_t plain;
    size_t count;
} hashes;

static void keep(const char *symbol, uint64_t hash, void *context) {
    hashes *self = context;
    self->calling = text_equal(symbol, "calling") ? hash : self->calling;
    self->plain = text_starts_with(symbol, "plain") ? hash : self->plain;
    self->count++;
}

static hashes compile(const char *flags) {
    write_file("k.cu", SOURCE);
    expect_exit(0, "'" NVCC "' -cubin k.cu %s", flags);
    size_t bytes = 0;
    const char *data = read_bytes("k.cubin", &bytes);
    hashes found = {0};
    cubin_hash_functions(data, bytes, keep, &found);
    assert_true(found.calling != 0 && found.plain != 0 && found.calling != found.plain);
    return found;
}

static void a_hash_follows_the_code_and_nothing_else(void **state) {
    (void)state;
    const char *const MODES[] = {"-arch=sm_90", "-arch=sm_90 -rdc=true", "-arch=sm_75 -rdc=true"};
    for (size_t i = 0; i < LENGTH(MODES); i++) {
        hashes first = compile(TEXT("%s -DFACTOR=2 -DNAME=plain", MODES[i]));
        hashes same =
            compile(TEXT("%s -DFACTOR=2 -DNAME=plain_renamed -DMORE -lineinfo", MODES[i]));
        hashes changed = compile(TEXT("%s -DFACTOR=3 -DNAME=plain", MODES[i]));
        assert_int_equal(same.count, first.count + 1);
        assert_int_equal(same.calling, first.calling);
        assert_int_equal(same.plain, first.plain);
        assert_int_not_equal(changed.calling, first.calling);
        assert_int_equal(changed.plain, first.plain);
    }
}

/* A kernel reserves every barrier up to its highest, and all if it chooses one at run time. */
static void a_kernels_barriers_are_read(void **state) {
    (void)state;
    write_file("k.cu", "extern \"C\" {\n"
                       "__global__ void none(int *p) { *p = 1; }\n"
                       "__global__ void one(int *p) { ++*p; __syncthreads(); ++*p; }\n"
                       "__global__ void named() { asm volatile(\"bar.sync 5, 64;\"); }\n"
                       "__global__ void any(int i) { asm volatile(\"bar.sync %0;\" ::\"r\"(i)); }\n"
                       "}\n");
    const char *const MODES[] = {"-arch=sm_90", "-arch=sm_90 -rdc=true", "-arch=sm_75 -lineinfo"};
    for (size_t i = 0; i < LENGTH(MODES); i++) {
        expect_exit(0, "'" NVCC "' -cubin k.cu %s", MODES[i]);
        size_t bytes = 0;
        const char *data = read_bytes("k.cubin", &bytes);
        elf_file file = elf_open(data, bytes);
        assert_near(cubin_barriers(&file, "none"), 0, 0);
        assert_near(cubin_barriers(&file, "one"), 1, 0);
        assert_near(cubin_barriers(&file, "named"), 6, 0);
        assert_near(cubin_barriers(&file, "any"), 16, 0);
        assert_true(isnan(cubin_barriers(&file, "absent")));
        elf_close(&file);
    }
}

/* The data ends at a page that may not be read. */
static void a_damaged_cubin_is_never_read_past_its_end(void **state) {
    (void)state;
    size_t functions = compile("-arch=sm_90 -rdc=true -DFACTOR=2 -DNAME=plain").count;
    size_t bytes = 0;
    const char *data = read_bytes("k.cubin", &bytes);
    size_t room = 1 << 20;
    char *pages = mmap(NULL, 2 * room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + room, room, PROT_NONE), 0);
    size_t with_fewer = 0;
    size_t with_unknown_barriers = 0;
    for (int attempt = 0; attempt < 5000; attempt++) {
        size_t kept = attempt % 10 == 0 ? random_below(bytes) : bytes;
        char *copy = memcpy(pages + room - kept, data, kept);
        for (int i = 0; kept > 0 && i < 20; i++) {
            copy[random_below(kept)] = (char)random_below(256);
        }
        hashes found = {0};
        cubin_hash_functions(copy, kept, keep, &found);
        elf_file file = elf_open(copy, kept);
        with_unknown_barriers += isnan(cubin_barriers(&file, "calling")) != 0;
        elf_close(&file);
        with_fewer += found.count < functions;
    }
    assert_in_range(with_fewer, 500, 4000);
    assert_in_range(with_unknown_barriers, 500, 4000);
    munmap(pages, 2 * room);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_hash_follows_the_code_and_nothing_else),
                                       TEST(a_kernels_barriers_are_read),
                                       TEST(a_damaged_cubin_is_never_read_past_its_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
