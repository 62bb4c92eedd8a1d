#include "results/csv_file.h"
#include "testing.h"

static const char *refusal(const char *text) {
    write_file("samples.csv", text);
    run loaded = {0};
    problem error;
    bool ok = run_load("samples.csv", &loaded, &error);
    run_free(&loaded);
    return for_this_test(text_copy(ok ? "accepted" : error.message));
}

static void a_csv_reads_the_same_however_it_was_saved(void **state) {
    (void)state;
    const char *const savings[] = {
        "case,round,time_ns\ns/a,1,10.5\ns/a,2,11.5\n",
        "\357\273\277case,round,time_ns\r\ns/a,1,10.5\r\ns/a,2,11.5",
        "case;round;time_ns\ns/a;1;10,5\ns/a;2;11,5\n",
        "case\tround\ttime_ns\ns/a\t1\t10.5\n\n\t\t\ns/a\t2\t1.15E+01\n",
        "My \"timings\"\n\n Time_NS , extra,CASE,Round,\n10.5,x,\"s/a\",1,\n11.5,,s/a ,2.0\n",
        "Case,Round,Time ns\n\302\240s/a,1,10.5\302\240\ns/a\302\240,2,11.5\n",
        "case,round,time_ns\rs/a,1,10.5\rs/a,2,11.5\r",
    };
    for (size_t i = 0; i < LENGTH(savings); i++) {
        write_file("samples.csv", savings[i]);
        const case_result *found = case_in(load_run("samples.csv"), "s/a");
        assert_int_equal(found->round_count, 2);
        assert_near(found->estimate.time.value, 11, 0);
    }
}

static void a_bad_csv_is_refused_with_its_line(void **state) {
    (void)state;
    assert_contains(refusal("case,time_ns\na,1\na,-2\n"), "samples.csv, line 3: time_ns is '-2'");
    assert_contains(refusal("title\ncase,time_ns\na,NaN\n"), "line 3: time_ns is 'NaN'");
    assert_contains(refusal("case,time_ns\na,1,5\n"), "line 2: the row has 3 cells");
    assert_contains(refusal("case,round,time_ns\na,1,5\na,2"), "line 3: the row has 2 cells");
    assert_contains(refusal("case,time_ns\n\"a,1\n"), "ends inside quotes");
    assert_contains(refusal("case,time_ns\n,1\n"), "names no case");
    assert_contains(refusal("case,round,time_ns\na,x,1\n"), "round is 'x'");
    assert_contains(refusal("name,time\na,1\n"), "no header row with the columns case, time_ns");
    assert_contains(refusal("case,time_ns\n"), "holds no cases");
    assert_contains(refusal(""), "is empty");
    assert_contains(refusal("case,time_ns\na,1344\na,13"), "line 3: the file seems cut off");
    assert_contains(refusal("case\ttime_ns\na\t998\na\t1,344\n"), "line 3: '1,344' may have");
    assert_contains(refusal("case;time_ns\na;1.344\n"), "thousands separator");
    assert_string_equal(refusal("case;time_ns\na;1.344\na;1.35\n"), "accepted");
    assert_contains(refusal("case,time_ns,Time_ns\na,1,2\n"), "two columns are named time_ns");
    assert_contains(refusal("case,time_ns\ncaf\351,1\n"), "line 2: the case is not UTF-8");
}

static void a_long_file_is_read_across_its_pieces(void **state) {
    (void)state;
    expect_exit(0, "(echo case,time_ns; seq -f '\"a\nb\",%%g\r' 150000) >long.csv");
    const case_result *found = case_in(load_run("long.csv"), "a\nb");
    assert_int_equal(found->rounds->count, 150000);
    assert_near(found->estimate.time.value, 75000.5, 0);
    assert_contains(expect_exit(2, "echo a,x >>long.csv; warpmark report long.csv").errors,
                    "line 300002:");
}

static bool expect_text(const csv_row *row, void *context, problem *error) {
    (void)error;
    const char *const **next = context;
    assert_string_equal(csv_cell(row, "text"), *(*next)++);
    return true;
}

static void text_is_no_formula_and_comes_back_whole(void **state) {
    (void)state;
    const char *const texts[] = {"=1+1", "@x",   "-plain",     "+a", "'=1",
                                 "'tis", "-1.5", "a,\"b\"\nc", "a;b"};
    FILE *stream = must_have(fopen("texts.csv", "w"));
    fputs("text\n", stream);
    for (size_t i = 0; i < LENGTH(texts); i++) {
        csv_put(stream, true, texts[i]);
        fputc('\n', stream);
    }
    fclose(stream);
    assert_contains(read_file("texts.csv"), "\n'=1+1\n'@x\n'-plain\n'+a\n''=1\n'tis\n-1.5\n");
    const char *const *next = texts;
    problem error;
    assert_true(csv_read("texts.csv", &(csv_kind){{"text"}, expect_text}, &next, &error));
    assert_ptr_equal(next, texts + LENGTH(texts));
}

#define FIXTURE SOURCE_FOLDER "/tests/data/format-1"

static void a_run_of_format_1_opens_whole(void **state) {
    (void)state;
    run *loaded = (run *)load_run(FIXTURE);
    assert_string_equal(loaded->info.gpu.name, "NVIDIA H200");
    problem error;
    assert_true(run_save(loaded, ".", &error));
    for (const char *const *name =
             (const char *[]){"timings", "samples", "kernels", "phases", NULL};
         *name != NULL; name++) {
        /* Ignores the columns that were added later, which are empty. */
        const char *empty = text_equal(*name, "kernels")   ? "s/,{5}$//"
                            : text_equal(*name, "timings") ? "2,$s/^(([^,]*,){33}),{16}/\\1/"
                                                           : "";
        expect_exit(
            0,
            "sed -E '1s/,stack_bytes,.*//; 1s/checked_fraction.*parameters,//; %s' %s.csv | "
            "cmp - '%s/%s.csv'",
            empty, *name, FIXTURE, *name);
    }
}

static void a_damaged_or_newer_run_says_so(void **state) {
    (void)state;
    const char *const examples[][2] = {
        {"sed -i '$d' samples.csv", "may be cut off"},
        {"sed -i '$d' timings.csv", "is not in timings.csv"},
        {"sed -i 's/,ok,/,okay,/' timings.csv", "line 2: unknown status 'okay'"},
        {"sed -i 's/\"format_version\":.*/\"format_version\": 2,/' run.json",
         "from a newer warpmark"},
        {"truncate -s 300 run.json", "run.json: line"},
        {"rm run.json", "is not a run"},
    };
    for (size_t i = 0; i < LENGTH(examples); i++) {
        expect_exit(0, "rm -rf r; cp -r '%s' r; cd r; %s", FIXTURE, examples[i][0]);
        assert_contains(expect_exit(2, "warpmark report r").errors, examples[i][1]);
    }
}

/* The second file plays the next writer's temporary file: it reuses the name that the first one
 * freed. */
static void a_committed_file_frees_its_temporary_name(void **state) {
    (void)state;
    atomic_file files[2];
    problem error;
    assert_true(atomic_file_open(&files[0], ".", "h.csv", &error));
    const char *left = for_this_test(text_copy(files[0].temporary + strlen("./")));
    assert_true(atomic_file_open(&files[1], ".", left, &error));
    assert_true(atomic_files_commit(files, LENGTH(files), &error));
    assert_true(file_exists(".", "h.csv"));
    assert_true(file_exists(".", left));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_csv_reads_the_same_however_it_was_saved),
        TEST(a_bad_csv_is_refused_with_its_line),
        TEST(a_long_file_is_read_across_its_pieces),
        TEST(text_is_no_formula_and_comes_back_whole),
        TEST(a_run_of_format_1_opens_whole),
        TEST(a_damaged_or_newer_run_says_so),
        TEST(a_committed_file_frees_its_temporary_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
