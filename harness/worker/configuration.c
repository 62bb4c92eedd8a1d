#include "worker/configuration.h"

#include <stdlib.h>

#include "core/point_space.h"
#include "worker/step.h"

static const parameter_set *parameters_of(const wm_case *c) {
    return &c->suite->parameters[c->variant.index];
}

void configuration_choose(wm_case *c) {
    const char *text = c->variant.earlier->parameters;
    problem mistake;
    if (!configuration_parse(parameters_of(c), text, &c->variant.chosen, &mistake)) {
        case_fail(c, "%s", mistake.message);
    }
    point_space here;
    point_space_open(&here, parameters_of(c), c->at->path);
    const char *broken = point_space_broken_constraint(&here, c->variant.chosen.at);
    point_space_close(&here);
    if (broken != NULL) {
        case_skip(c, "its parameters break the constraint \"%s\" here", broken);
    }
}

static size_t find_parameter(wm_case *c, const char *name, value_type widest) {
    if (c->variant.declared == NULL || !step_is_of_variant(c->step)) {
        case_fail(c, "a parameter belongs to a variant, so %s cannot read one",
                  STEP_NAMES[c->step]);
    }
    const parameter_set *parameters = parameters_of(c);
    if (parameters->names.count == 0) {
        case_fail(c, "variant %s has no parameters", c->variant.declared->name);
    }
    size_t index = case_find_name(c, &c->parameter_cache, &parameters->names, "parameter", name);
    value_type type = parameters->types[index];
    if (type > widest) {
        case_fail(c, "parameter %s has %s values; read it with wm_parameter_%s", name,
                  VALUE_TYPE_NAMES[type], VALUE_TYPE_NAMES[type]);
    }
    return index;
}

static const char *value_text(wm_case *c, const char *name, value_type widest) {
    size_t index = find_parameter(c, name, widest);
    return configuration_value(parameters_of(c), &c->variant.chosen, index);
}

int64_t wm_parameter_int(wm_case *c, const char *parameter) {
    RETURN_ON_FAILURE(c, 0);
    return strtoll(value_text(c, parameter, VALUE_INTEGER), NULL, 10);
}

double wm_parameter_real(wm_case *c, const char *parameter) {
    RETURN_ON_FAILURE(c, 0);
    size_t index = find_parameter(c, parameter, VALUE_REAL);
    return parameters_of(c)->values[index][c->variant.chosen.at[index]].number;
}

const char *wm_parameter_text(wm_case *c, const char *parameter) {
    RETURN_ON_FAILURE(c, "");
    return value_text(c, parameter, VALUE_TEXT);
}
