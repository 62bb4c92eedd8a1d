/* Which GPUs a run is to use. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/device.h"
#include "driver/multi_gpu.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/text_file.h"

bool names_several_devices(const char *value) {
    return value != NULL && (text_equal(value, "all") || strchr(value, ',') != NULL);
}

/* A child asks, since a process that has touched CUDA cannot fork workers' drivers. */
bool device_list_models(text_list *models, problem *error) {
    int answer = process_input("");
    pid_t process = answer >= 0 ? fork() : -1;
    if (process == 0) {
        text_list found = device_models();
        dprintf(answer, "%s\n", text_list_join(&found, "\n"));
        _exit(EXIT_FINE);
    }
    char *path = text_format("/proc/self/fd/%d", answer);
    char *text = NULL;
    bool ok =
        ((process > 0 && process_wait(process) == 0) || LACKING(error, "cannot count the GPUs")) &&
        file_read(path, &text, error);
    *models = ok && *text != '\n' ? text_split(text_trim(text), "\n") : (text_list){0};
    free(text);
    free(path);
    if (answer >= 0) {
        close(answer);
    }
    return ok;
}

/* Without any GPU, a number is taken as it is for one device. */
static bool add_device(cJSON *devices, const char *number, const text_list *models,
                       problem *error) {
    settings read = DEFAULT_SETTINGS;
    if (!settings_set(&read, "device", number, error)) {
        return false;
    }
    size_t device = (size_t)read.device;
    if (models->count > 0 && device >= models->count) {
        return BAD_INPUT(error, "there is no device %zu; the last one is %zu", device,
                         models->count - 1);
    }
    const cJSON *each = NULL;
    cJSON_ArrayForEach(each, devices) {
        if ((size_t)each->valueint == device) {
            return BAD_INPUT(error, "device %zu is named twice", device);
        }
        if (models->count > 0 &&
            !text_equal(models->items[each->valueint], models->items[device])) {
            return BAD_INPUT(
                error, "device %d is %s and device %zu is %s; one run needs GPUs of one model",
                each->valueint, models->items[each->valueint], device, models->items[device]);
        }
    }
    cJSON_AddItemToArray(devices, cJSON_CreateNumber((double)device));
    return true;
}

bool device_list_parse(const char *value, cJSON **devices, problem *error) {
    *devices = must_have(cJSON_CreateArray());
    text_list models = {0};
    bool ok = device_list_models(&models, error);
    bool all = text_equal(value, "all");
    text_list numbers = text_split(all ? "0" : value, ",");
    while (all && numbers.count < models.count) {
        text_list_take(&numbers, text_format("%zu", numbers.count));
    }
    for (size_t i = 0; ok && i < numbers.count; i++) {
        ok = add_device(*devices, numbers.items[i], &models, error) || WITHIN(error, "--device");
    }
    text_list_free(&numbers);
    text_list_free(&models);
    return ok;
}
