#include "report/charts/brief_ids.h"

#include <string.h>

static bool suite_agrees(const text_list *ids, const char *suite, const char *axis) {
    bool agrees = true;
    for (size_t i = 0; agrees && i < ids->count; i++) {
        text_list parts = text_split(ids->items[i], "/");
        agrees = !text_equal(parts.items[0], suite) || text_list_find(&parts, axis) >= 0;
        text_list_free(&parts);
    }
    return agrees;
}

text_list shared_axes(const text_list *ids, const char *id) {
    text_list parts = text_split(id, "/");
    text_list shared = {0};
    size_t axes = 0;
    for (size_t i = 1; i < parts.count; i++) {
        bool is_axis = strchr(parts.items[i], '=') != NULL;
        axes += is_axis;
        if (is_axis && suite_agrees(ids, parts.items[0], parts.items[i])) {
            text_list_add(&shared, parts.items[i]);
        }
    }
    text_list_free(&parts);
    if (shared.count == axes) {
        text_list_free(&shared);
    }
    return shared;
}

static char *brief_id(const text_list *ids, const char *id, const char *separator) {
    text_list shared = shared_axes(ids, id);
    text_list parts = text_split(id, "/");
    char *brief = NULL;
    for (size_t i = *id == '/' ? 1 : 0; i < parts.count; i++) {
        if (text_list_find(&shared, parts.items[i]) < 0) {
            text_append(&brief, separator, "%s", parts.items[i]);
        }
    }
    text_list_free(&parts);
    text_list_free(&shared);
    return brief != NULL ? brief : text_copy("");
}

text_list brief_ids(text_list ids, const char *separator) {
    text_list briefs = {0};
    for (size_t i = 0; i < ids.count; i++) {
        text_list_take(&briefs, brief_id(&ids, ids.items[i], separator));
    }
    text_list_free(&ids);
    return briefs;
}
