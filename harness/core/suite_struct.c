/* Implements the structs of WM_SUITE and WM_TUNING on top of the builder. */
#include "core/builder.h"

/* `member` is the address of a step in the declaration. */
static wm_status run_member(wm_case *c, void *member) {
    (*(wm_step *const *)member)(c);
    return WM_OK;
}

/* Expands to the last two arguments of a builder function. */
#define CALLBACK_OF(member) (member) != NULL ? run_member : NULL, (void *)&(member)

static void add_variant(wm_builder *suite, const wm_variant *declared) {
    wm_variant_builder *added =
        wm_builder_add_variant(suite, declared->name, CALLBACK_OF(declared->call));
    wm_variant_set_step(added, WM_STEP_PREPARE, CALLBACK_OF(declared->prepare));
    wm_variant_set_step(added, WM_STEP_RESET, CALLBACK_OF(declared->reset));
    wm_variant_set_step(added, WM_STEP_RELEASE, CALLBACK_OF(declared->release));
    wm_variant_set_host(added, declared->host);
}

wm_builder *builder_from_struct(const char *name, const wm_suite *declared) {
    wm_builder *suite = builder_create(name, declared->description);
    suite->leaves_by_longjmp = true;
    wm_builder_set_metric(suite, declared->metric);
    wm_builder_set_step(suite, WM_STEP_SETUP, CALLBACK_OF(declared->setup));
    wm_builder_set_step(suite, WM_STEP_REFERENCE, CALLBACK_OF(declared->reference));
    wm_builder_set_step(suite, WM_STEP_CHECK, CALLBACK_OF(declared->check));
    wm_builder_set_step(suite, WM_STEP_TEARDOWN, CALLBACK_OF(declared->teardown));
    const wm_axis *axes = declared->axes;
    for (size_t i = 0; i < WM_MAX_AXES && (axes[i].name || axes[i].values); i++) {
        wm_builder_add_axis(suite, &axes[i]);
    }
    for (size_t i = 0; i < WM_MAX_GRIDS && declared->points[i] != NULL; i++) {
        wm_builder_add_points(suite, declared->points[i]);
    }
    const wm_variant *variants = declared->variants;
    for (size_t i = 0; i < WM_MAX_VARIANTS && (variants[i].name || variants[i].call); i++) {
        add_variant(suite, &variants[i]);
    }
    return suite;
}

void builder_add_tuning(wm_variant_builder *variant, const wm_tuning *declared,
                        const char *declared_in) {
    const wm_parameter *parameters = declared->parameters;
    for (size_t i = 0; i < WM_MAX_PARAMETERS && (parameters[i].name || parameters[i].values); i++) {
        wm_variant_add_parameter(variant, &parameters[i]);
    }
    for (size_t i = 0; i < WM_MAX_CONSTRAINTS && declared->constraints[i] != NULL; i++) {
        wm_variant_add_constraint(variant, declared->constraints[i]);
    }
    wm_source source = declared->source;
    if (source.file != NULL || source.text != NULL || source.options != NULL) {
        source.declared_in = source.declared_in != NULL ? source.declared_in : declared_in;
        wm_variant_set_source(variant, &source);
    }
}
