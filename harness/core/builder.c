#include "core/builder.h"

#include <stdlib.h>

#include "support/memory.h"

const char *const STEP_NAMES[STEP_COUNT] = {
    [WM_STEP_SETUP] = "setup",       [WM_STEP_REFERENCE] = "reference", [WM_STEP_CHECK] = "check",
    [WM_STEP_TEARDOWN] = "teardown", [WM_STEP_PREPARE] = "prepare",     [WM_STEP_RESET] = "reset",
    [WM_STEP_CALL] = "call",         [WM_STEP_RELEASE] = "release",
};

wm_builder *builder_create(const char *name, const char *description) {
    wm_builder *self = allocate(1, sizeof *self);
    self->name = text_copy(name != NULL ? name : "");
    text_replace(&self->description, description);
    return self;
}

void builder_free(wm_builder *self) {
    for (size_t i = 0; i < self->variant_count; i++) {
        free(self->variants[i]->name);
        free(self->variants[i]->parameters);
        text_list_free(&self->variants[i]->constraints);
        free(self->variants[i]);
    }
    free(self->variants);
    free(self->axes);
    text_list_free(&self->texts);
    text_list_free(&self->points);
    free(self->mistake);
    free(self->description);
    free(self->name);
    free(self);
}

/* Takes ownership of the text. */
static void record_mistake(wm_builder *self, char *text) {
    if (self->mistake == NULL) {
        self->mistake = text_copy(text);
    }
    free(text);
}

static const char *keep_text(wm_builder *self, const char *text) {
    if (text == NULL) {
        return NULL;
    }
    text_list_add(&self->texts, text);
    return self->texts.items[self->texts.count - 1];
}

void wm_builder_add_axis(wm_builder *suite, const wm_axis *axis) {
    if (axis == NULL) {
        record_mistake(suite, text_copy("an axis is NULL"));
    } else if (suite->axis_count == WM_MAX_AXES) {
        record_mistake(suite, text_format("it has more than %d axes", WM_MAX_AXES));
    } else {
        wm_axis copy = {keep_text(suite, axis->name), keep_text(suite, axis->values),
                        keep_text(suite, axis->allowed), keep_text(suite, axis->formerly)};
        *APPEND(suite->axes, suite->axis_count) = copy;
    }
}

void wm_builder_add_points(wm_builder *suite, const char *points) {
    if (points == NULL) {
        record_mistake(suite, text_copy("an entry of its points is NULL"));
    } else {
        text_list_add(&suite->points, points);
    }
}

void wm_builder_set_metric(wm_builder *suite, wm_metric metric) {
    if (metric != WM_METRIC_GPU && metric != WM_METRIC_WALL) {
        record_mistake(suite, text_format("%d is no wm_metric", (int)metric));
    }
    suite->metric = metric;
}

static bool check_step(wm_builder *suite, wm_step_kind kind, bool for_variant) {
    if ((unsigned)kind >= STEP_COUNT) {
        record_mistake(suite, text_format("%d is no wm_step_kind", (int)kind));
        return false;
    }
    if (step_is_of_variant(kind) != for_variant) {
        record_mistake(suite,
                       text_format("the step %s is set with %s", STEP_NAMES[kind],
                                   for_variant ? "wm_builder_set_step" : "wm_variant_set_step"));
        return false;
    }
    return true;
}

void wm_builder_set_step(wm_builder *suite, wm_step_kind kind, wm_callback *callback, void *user) {
    if (check_step(suite, kind, false)) {
        suite->steps[kind] = (bound_callback){callback, user};
    }
}

wm_variant_builder *wm_builder_add_variant(wm_builder *suite, const char *name, wm_callback *call,
                                           void *user) {
    wm_variant_builder *added = allocate(1, sizeof *added);
    added->suite = suite;
    text_replace(&added->name, name);
    added->steps[WM_STEP_CALL] = (bound_callback){call, user};
    *APPEND(suite->variants, suite->variant_count) = added;
    return added;
}

void wm_variant_set_step(wm_variant_builder *variant, wm_step_kind kind, wm_callback *callback,
                         void *user) {
    if (check_step(variant->suite, kind, true)) {
        variant->steps[kind] = (bound_callback){callback, user};
    }
}

void wm_variant_set_host(wm_variant_builder *variant, bool host) {
    variant->host = host;
}

void wm_variant_add_parameter(wm_variant_builder *variant, const wm_parameter *parameter) {
    wm_builder *suite = variant->suite;
    if (parameter == NULL) {
        record_mistake(suite, text_copy("a parameter is NULL"));
    } else if (variant->parameter_count == WM_MAX_PARAMETERS) {
        record_mistake(suite,
                       text_format("a variant has more than %d parameters", WM_MAX_PARAMETERS));
    } else {
        wm_parameter copy = {keep_text(suite, parameter->name), keep_text(suite, parameter->values),
                             keep_text(suite, parameter->default_value)};
        *APPEND(variant->parameters, variant->parameter_count) = copy;
    }
}

void wm_variant_add_constraint(wm_variant_builder *variant, const char *constraint) {
    if (constraint == NULL) {
        record_mistake(variant->suite, text_copy("a constraint is NULL"));
    } else {
        text_list_add(&variant->constraints, constraint);
    }
}

void wm_variant_set_source(wm_variant_builder *variant, const wm_source *source) {
    wm_builder *suite = variant->suite;
    if (source == NULL) {
        record_mistake(suite, text_copy("a source is NULL"));
    } else {
        variant->source =
            (wm_source){keep_text(suite, source->file), keep_text(suite, source->text),
                        keep_text(suite, source->options), keep_text(suite, source->declared_in)};
    }
}

wm_variant_builder *wm_builder_latest_variant(wm_builder *suite) {
    if (suite->variant_count == 0) {
        record_mistake(suite,
                       text_copy("a parameter, constraint or source comes before any variant"));
        wm_builder_add_variant(suite, "placeholder", NULL, NULL);
    }
    return suite->variants[suite->variant_count - 1];
}
