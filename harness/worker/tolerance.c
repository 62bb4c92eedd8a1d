#include "worker/tolerance.h"

#include <float.h>
#include <string.h>

#include "stats/estimate.h"

enum { CHUNK = 1024, MAGNITUDE_SAMPLES = 1023, MIN_MAGNITUDES = 31 };

static bool skips_poison(const wm_case *c, const buffer *output, size_t set) {
    return output->is_partial || c->references[set].visited < c->references[set].covered;
}

/* NaN where the reference left it out. */
static double expected_value(const wm_case *c, const buffer *output, const value_layout *values,
                             size_t set, size_t index) {
    uint64_t bits = value_bits(values, output->expected[set].data, index);
    return skips_poison(c, output, set) && bits_are_filled(values, bits, POISON)
               ? NAN
               : bits_to_double(values->type, bits);
}

/* Keeps every stride-th finite magnitude above 0 that it meets, and doubles the stride whenever its
 * store is full. Returns how many it kept. */
static size_t sample_magnitudes(const wm_case *c, const buffer *output, const value_layout *values,
                                size_t set, size_t max_step, double *magnitudes) {
    size_t kept = 0;
    size_t stride = 1;
    size_t met = 0;
    for (size_t i = 0; i<values->count; i += max_step> 1 ? 1 + hash_at(0, i) % max_step : 1) {
        double value = expected_value(c, output, values, set, i);
        if (isfinite(value) && value != 0 && (met++ & (stride - 1)) == 0) {
            magnitudes[kept++] = fabs(value);
        }
        if (kept > MAGNITUDE_SAMPLES) {
            kept /= 2;
            stride *= 2;
            for (size_t k = 0; k < kept; k++) {
                magnitudes[k] = magnitudes[2 * k + k % 2];
            }
        }
    }
    return kept;
}

/* Zeros are left out: after a ReLU or a mask they say nothing of the size of the terms. */
static double median_magnitude(const wm_case *c, const buffer *output, const value_layout *values,
                               size_t set) {
    double magnitudes[MAGNITUDE_SAMPLES + 1];
    size_t kept = sample_magnitudes(c, output, values, set, values->count / MAGNITUDE_SAMPLES + 1,
                                    magnitudes);
    if (kept < MIN_MAGNITUDES) {
        kept = sample_magnitudes(c, output, values, set, 1, magnitudes);
    }
    return kept > 0 ? median_of(magnitudes, kept) : 0;
}

static double absolute_tolerance(const wm_case *c, const buffer *output, buffer_member *member,
                                 size_t set) {
    if (isnan(member->absolute) && isnan(member->magnitudes[set])) {
        member->magnitudes[set] = median_magnitude(c, output, &member->values, set);
    }
    return isnan(member->absolute) ? member->relative * member->magnitudes[set] : member->absolute;
}

/* A narrower value, or a 32-bit integer, could equal the poison by right. */
comparison_spec tolerance_spec(const wm_case *c, const buffer *output, buffer_member *member) {
    const value_layout *values = &member->values;
    return (comparison_spec){.values = *values,
                             .relative = member->relative,
                             .absolute = absolute_tolerance(c, output, member, c->input_set),
                             .allow_nan = member->allow_nan,
                             .skips_poison = skips_poison(c, output, c->input_set),
                             .rejects_poison = !output->is_partial &&
                                               (values->type == WM_F32 || values->size == 8)};
}

static void require_a_visit(wm_case *c, const buffer *output, const comparison_spec *spec) {
    const value_layout *values = &spec->values;
    const char *expected = output->expected[c->input_set].data;
    size_t first = 0;
    while (spec->skips_poison && !output->is_partial && first < values->count &&
           bits_are_filled(values, value_bits(values, expected, first), POISON)) {
        first++;
    }
    if (first > 0 && first == values->count) {
        case_fail(c, "the reference wrote no element of %s", output->name);
    }
}

/* Ratios that are not negative are ordered as their bits are, with NaN last, and the compiler
 * vectorizes a maximum of integers. */
static double worst_of_floats(const comparison_spec *spec, const float *values, const float *wanted,
                              size_t length) {
    float relative = (float)spec->relative;
    float absolute = (float)spec->absolute;
    int32_t worst = 0;
    for (size_t i = 0; i < length; i++) {
        float ratio =
            fabsf(fabsf(values[i] - wanted[i]) / (relative * fabsf(wanted[i]) + absolute));
        int32_t bits = 0;
        memcpy(&bits, &ratio, sizeof bits);
        worst = bits > worst ? bits : worst;
    }
    return bits_to_double(WM_F32, (uint32_t)worst);
}

/* A quick look that clears most chunks of a plain buffer: the same bytes, or floats that are well
 * within bounds. Returns their worst ratio, or NaN if they need a closer look. */
static double worst_of_chunk(const comparison_spec *spec, const void *result, const void *expected,
                             size_t length) {
    wm_type type = spec->values.type;
    if (spec->skips_poison) {
        return NAN;
    }
    if (type == WM_F32 && spec->absolute >= FLT_MIN) {
        double worst = worst_of_floats(spec, result, expected, length);
        return worst < 0.99 ? worst : NAN;
    }
    bool same = memcmp(result, expected, length * spec->values.size) == 0;
    return same && !elements_hold_nan(type, result, length) ? 0 : NAN;
}

/* What the author of a script may not have expected of its reference. */
static const char *script_hint(const wm_case *c, const buffer *output, const value_layout *values,
                               const char *expected) {
    if (!c->suite->declared->is_python) {
        return "";
    }
    if (output->role == IN_PLACE) {
        return "; the reference changes this argument, so each call must";
    }
    bool needs_option = !output->members->allow_nan && elements_hold_nan(values->type, expected, 1);
    return needs_option ? "; if NaN is right, give the reference equal_nan=True" : "";
}

static _Noreturn void report_difference(wm_case *c, const buffer *output,
                                        const buffer_member *member, size_t index,
                                        size_t differing) {
    const value_layout *values = &member->values;
    const char *result = output->results[c->judged_result].data + value_offset(values, index);
    const char *expected = output->expected[c->input_set].data + value_offset(values, index);
    value_label name = value_name(output, member, index);
    if (values->size >= 4 && (element_is_filled(values->size, result, 0, POISON) ||
                              (element_type_of(values->type)->is_real &&
                               element_is_filled(values->size, result, 0, FIRST_POISON)))) {
        case_wrong(c, "left %s unwritten (%zu of %zu elements differ)", name.text, differing,
                   (size_t)values->count);
    }
    if (values->size >= 4 && element_is_filled(values->size, expected, 0, POISON)) {
        case_fail(c, "the reference left %s unwritten", name.text);
    }
    case_wrong(c, "%s is %s, expected %s (%zu of %zu elements differ)%s", name.text,
               element_label(values->type, element_read(values->type, result, 0)).text,
               element_label(values->type, element_read(values->type, expected, 0)).text, differing,
               (size_t)values->count, script_hint(c, output, values, expected));
}

static void compare_member(wm_case *c, buffer *output, buffer_member *member) {
    const comparison_spec spec = tolerance_spec(c, output, member);
    require_a_visit(c, output, &spec);
    const char *result = output->results[c->judged_result].data;
    const char *expected = output->expected[c->input_set].data;
    size_t count = spec.values.count;
    size_t first = 0;
    size_t differing = 0;
    double worst = 0;
    for (size_t start = 0; start < count; start += CHUNK) {
        size_t length = count - start < CHUNK ? count - start : CHUNK;
        size_t offset = start * spec.values.size;
        double quick = output->is_struct
                           ? NAN
                           : worst_of_chunk(&spec, result + offset, expected + offset, length);
        worst = fmax(worst, quick);
        for (size_t i = start; isnan(quick) && i < start + length; i++) {
            double ratio = error_ratio(&spec, result, expected, i);
            worst = ratio > worst ? ratio : worst;
            first = ratio > 1 && differing++ == 0 ? i : first;
        }
    }
    if (differing > 0) {
        report_difference(c, output, member, first, differing);
    }
    c->variant.result.worst_error = fmax(c->variant.result.worst_error, worst);
}

void compare_output(wm_case *c, buffer *output) {
    output->was_compared = true;
    for (EACH_BUFFER_MEMBER(member, output)) {
        compare_member(c, output, member);
    }
}

/* A constant passes if the intervals that the expected values allow have a point in common. */
static bool constant_would_pass_member(const wm_case *c, const buffer *output,
                                       buffer_member *member) {
    double low = -INFINITY;
    double high = INFINITY;
    size_t compared = 0;
    for (size_t set = 0; set < INPUT_SETS && c->references[set].done; set++) {
        double absolute = absolute_tolerance(c, output, member, set);
        for (size_t i = 0; low <= high && i < member->values.count; i++) {
            double value = expected_value(c, output, &member->values, set, i);
            double slack = isfinite(value) ? member->relative * fabs(value) + absolute : 0;
            low = fmax(low, value - slack);
            high = fmin(high, value + slack);
            compared += isnan(value) ? 0 : 1;
        }
    }
    return low <= high && compared > 1;
}

bool constant_would_pass(const wm_case *c, const buffer *output) {
    bool passes = output->role != INPUT && !output->may_be_constant &&
                  (output->was_compared || !case_has_step(c, WM_STEP_CHECK));
    for (EACH_BUFFER_MEMBER(member, output)) {
        passes = passes && constant_would_pass_member(c, output, member);
    }
    return passes;
}

/* ---- The suite's side -------------------------------------------------------------------- */

static buffer *find_output(wm_case *c, const char *name) {
    buffer *found = buffer_find(c, name);
    if (found->role == INPUT) {
        case_fail(c, "%s is an input, and only outputs are compared", name);
    }
    return found;
}

static bool names_member(const char *name, const buffer *owner, const buffer_member *member) {
    size_t length = strlen(owner->name);
    return text_starts_with(name, owner->name) && name[length] == '.' &&
           text_equal(name + length + 1, member->name);
}

/* The output that "buffer" or "buffer.member" names. Sets *only for the second. */
static buffer *find_members(wm_case *c, const char *name, const buffer_member **only) {
    *only = NULL;
    for (EACH_BUFFER(each, c)) {
        for (EACH_BUFFER_MEMBER(member, each)) {
            if (name != NULL && names_member(name, each, member)) {
                *only = member;
                return find_output(c, each->name);
            }
        }
    }
    return find_output(c, name);
}

static bool is_meant(const buffer_member *member, const buffer_member *only) {
    return only != NULL ? member == only
                        : member->name == NULL || element_type_of(member->values.type)->is_real;
}

void wm_tolerance(wm_case *c, const char *name, double relative, double absolute) {
    RETURN_ON_FAILURE(c, NOTHING);
    const buffer_member *only = NULL;
    buffer *output = find_members(c, name, &only);
    if (!(relative >= 0 && absolute >= 0 && isfinite(relative + absolute))) {
        case_fail(c, "the tolerances of %s must be finite and not negative", name);
    }
    for (EACH_BUFFER_MEMBER(member, output)) {
        if (is_meant(member, only)) {
            member->relative = relative;
            member->absolute = absolute;
        }
    }
}

void wm_allow_constant(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, NOTHING);
    find_output(c, name)->may_be_constant = true;
}

void wm_allow_nan(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, NOTHING);
    const buffer_member *only = NULL;
    buffer *output = find_members(c, name, &only);
    for (EACH_BUFFER_MEMBER(member, output)) {
        member->allow_nan |= is_meant(member, only);
    }
}

static buffer *find_referenced(wm_case *c, const char *name, const char *function) {
    case_require_step(c, WM_STEP_CHECK, function);
    if (!case_has_reference(c)) {
        case_fail(c, "%s needs the suite to have a reference", function);
    }
    c->check_reads_expected = true;
    return find_output(c, name);
}

const void *wm_expected(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, NULL);
    return find_referenced(c, name, __func__)->expected[c->input_set].data;
}

void wm_compare(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, NOTHING);
    compare_output(c, find_referenced(c, name, __func__));
}
