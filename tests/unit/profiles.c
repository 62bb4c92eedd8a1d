/* The summaries that nsys and ncu write, in their own columns, with made-up times. */
#include "report/profile_table.h"
#include "testing.h"

static char *printed(const profile *seen, int calls) {
    text_list hidden = text_split("warpmark:capture", ",");
    FILE *stream = must_have(fopen("table", "w"));
    print_profile(stream, seen, calls, &hidden);
    fclose(stream);
    text_list_free(&hidden);
    return shell("tr -s ' ' <table | sed 's/^ //'").output;
}

static void nsys_gives_host_and_gpu_time_by_range(void **state) {
    (void)state;
    write_file("p_nvtx_pushpop_sum.csv", "Time (%),Total Time (ns),Instances,Avg (ns),Range\n"
                                         "50,99000,1,99000,warpmark:capture\n"
                                         "45,90000,3,30000,warpmark:call\n"
                                         "5,9000,3,3000,\"warpmark:a, b\"\n");
    write_file("p_nvtx_gpu_proj_sum.csv", "Range,Style,Total Proj Time (ns),Total Range Time (ns)\n"
                                          "warpmark:call,PushPop,24000,90000\n");
    write_file("p_cuda_gpu_sum.csv", "Time (%),Total Time (ns),Instances,Category,Operation\n"
                                     "75,15000,6,CUDA_KERNEL,\"void k<int, 3>(float *)\"\n"
                                     "25,5000,3,MEMORY_OPER,[CUDA memset]\n");
    profile seen = {0};
    problem error;
    assert_true(profile_read_nsys("p", &seen, &error));
    assert_string_equal(printed(&seen, 3), "host time GPU time count range\n"
                                           "30.0 µs 8.00 µs 1 warpmark:call\n"
                                           "3.00 µs 1 warpmark:a, b\n\n"
                                           "GPU time share count kernel\n"
                                           "5.00 µs 75% 2 void k<int, 3>(float *)\n"
                                           "1.67 µs 25% 1 [CUDA memset]\n");
    profile_free(&seen);
}

#define IN_RANGES                                                                                  \
    "\"7  \"\"warpmark:capture:none:none:RGB:0xff:ASCII:capture\"\"  "                             \
    "\"\"warpmark:call:INT64:0:RGB:0xff:ASCII:call\"\" \""

static void ncu_gives_a_kernel_the_facts_of_its_longest_launch(void **state) {
    (void)state;
    write_file(
        "p_launches.csv",
        "ID,thread Domain:Push/Pop_Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg,Kernel "
        "Name," NCU_METRICS "\n"
        ",,,ns,register/thread,%,%,%\n"
        "0," IN_RANGES ",k(),3000,32,80.2,60,40\n"
        "1," IN_RANGES ",k(),1000,32,10,5,5\n");
    profile seen = {0};
    problem error;
    assert_true(profile_read_ncu("p", &seen, &error));
    assert_string_equal(printed(&seen, 1),
                        "GPU time range\n4.00 µs warpmark:call\n\n"
                        "GPU time share count registers occupancy compute memory kernel\n"
                        "4.00 µs 100% 2 32 80% 60% 40% k()\n");
    profile_free(&seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(nsys_gives_host_and_gpu_time_by_range),
                                       TEST(ncu_gives_a_kernel_the_facts_of_its_longest_launch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
