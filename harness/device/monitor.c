/* Some toolkits come without nvml.h, so the few functions needed are declared here. Each returns
 * 0 on success. */
#include "device/monitor.h"

#include <dlfcn.h>
#include <math.h>
#include <stddef.h>

enum { CLOCK_OF_SM = 1, CLOCK_OF_MEMORY = 2, SENSOR_OF_DIE = 0, BUFFER_TOO_SMALL = 7 };

static void *library;
static void *card;

/* Sets a function pointer, and says whether NVML has the function. */
static bool find(const char *name, void *function) {
    *(void **)function = library != NULL ? dlsym(library, name) : NULL;
    return *(void **)function != NULL;
}

bool monitor_open(const char *uuid) {
    library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    int (*start)(void) = NULL;
    int (*by_uuid)(const char *, void **) = NULL;
    if (!find("nvmlInit_v2", &start) || !find("nvmlDeviceGetHandleByUUID", &by_uuid) ||
        start() != 0 || by_uuid(uuid, &card) != 0) {
        library = NULL;
    }
    return library != NULL;
}

const char *monitor_driver_version(void) {
    static char version[80];
    int (*query)(char *, unsigned) = NULL;
    bool known = find("nvmlSystemGetDriverVersion", &query) && query(version, sizeof version) == 0;
    return known ? version : NULL;
}

static double read_gauge(const char *function, int which) {
    int (*query)(void *, int, unsigned *) = NULL;
    unsigned value = 0;
    return find(function, &query) && query(card, which, &value) == 0 ? (double)value : NAN;
}

/* Asked for none, NVML still says how many there are. */
static double count_processes(void) {
    int (*query)(void *, unsigned *, void *) = NULL;
    unsigned count = 0;
    if (!find("nvmlDeviceGetComputeRunningProcesses_v3", &query)) {
        return NAN;
    }
    int result = query(card, &count, NULL);
    return result == 0 || result == BUFFER_TOO_SMALL ? (double)count : NAN;
}

gpu_state monitor_read(void) {
    gpu_state state = {
        .sm_mhz = read_gauge("nvmlDeviceGetClockInfo", CLOCK_OF_SM),
        .memory_mhz = read_gauge("nvmlDeviceGetClockInfo", CLOCK_OF_MEMORY),
        .temperature_c = read_gauge("nvmlDeviceGetTemperature", SENSOR_OF_DIE),
        .processes = count_processes(),
    };
    int (*query)(void *, unsigned long long *) = NULL;
    unsigned long long reasons = 0;
    state.throttle_known =
        find("nvmlDeviceGetCurrentClocksThrottleReasons", &query) && query(card, &reasons) == 0;
    state.throttle = reasons;
    return state;
}
