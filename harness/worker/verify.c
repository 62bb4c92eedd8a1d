#include "worker/verify.h"

#include <stdlib.h>

#include "device/device.h"
#include "worker/inputs.h"
#include "worker/outputs.h"
#include "worker/reference.h"
#include "worker/tolerance.h"

/* The expected values take at most this much device memory, and half of what is free. */
static const double MAX_DEVICE_BYTES = 4.0 * (1 << 30);

/* Up to this share of what is free, they stay there for the point's other variants. */
static const double KEPT_SHARE = 1.0 / 256;

/* Smaller outputs are not worth an upload for one comparison. */
static const double MIN_UPLOAD_BYTES = 1 << 20;

void verify_begin(wm_case *c) {
    const char *rest = case_is_checking(c) ? NULL : c->variant.earlier->checksums;
    for (size_t set = 0; rest != NULL && *rest != '\0' && set < INPUT_SETS; set++) {
        char *end = NULL;
        c->variant.verified[set] = (verified_outputs){true, strtoull(rest, &end, 16)};
        rest = end;
    }
}

void verify_save(wm_case *c) {
    const variant_run *self = &c->variant;
    bool is_of_own_inputs = self->home_set == OWN_INPUTS && c->setup_variation == INPUTS_UNKNOWN;
    for (size_t set = 0;
         is_of_own_inputs && !self->outputs_differ && set < INPUT_SETS && self->verified[set].known;
         set++) {
        text_append(&c->variant.result.checksums, " ", "0x%s",
                    hash_label(self->verified[set].checksum).text);
    }
}

void verify_end(wm_case *c) {
    if (c->variant.outputs_differ) {
        reference_share(c);
    }
    if (!c->keeps_expected) {
        buffers_free_expected_on_device(c);
    }
}

static void run_check_step(wm_case *c) {
    inputs_update_host(c);
    case_run_step(c, WM_STEP_CHECK);
}

/* A reference may leave state for the check, which is then that of the inputs it last saw. */
static void judge_by_check_step(wm_case *c) {
    if (case_has_reference(c) && c->latest_reference != c->input_set) {
        if (c->check_reads_expected && case_attempt(c, run_check_step)) {
            return;
        }
        case_recover(c);
        reference_run(c);
    }
    run_check_step(c);
}

void verify_copy(wm_case *c, size_t copy) {
    if (!case_can_judge(c)) {
        return;
    }
    reference_require(c);
    c->judged_result = copy;
    if (case_has_step(c, WM_STEP_CHECK)) {
        judge_by_check_step(c);
        return;
    }
    for (EACH_BUFFER(each, c)) {
        if (each->role != INPUT) {
            compare_output(c, each);
        }
    }
}

/* It is allocated after the variant's first call, so the variant has what it needs already. */
static bool upload_expected(wm_case *c, buffer *output) {
    allocation *copy = &output->expected_on_device[c->input_set];
    if (copy->data != NULL) {
        return true;
    }
    double bytes = INPUT_SETS * buffers_written_bytes(c);
    double available = available_bytes(DEVICE_MEMORY);
    if (bytes <= fmin(MAX_DEVICE_BYTES, available / 2)) {
        const allocation *expected = &output->expected[c->input_set];
        case_cuda(c, allocation_allocate(copy, DEVICE_MEMORY, expected->bytes));
        case_cuda(c, copy->data != NULL ? allocation_copy(copy, expected) : 0);
    }
    c->keeps_expected = bytes <= KEPT_SHARE * available;
    return copy->data != NULL;
}

bool verify_on_device(wm_case *c) {
    bool repeats = c->variant.verified[c->input_set].known || c->variant.outputs_differ;
    bool possible = (repeats || buffers_written_bytes(c) >= MIN_UPLOAD_BYTES) &&
                    c->space == DEVICE_MEMORY && c->references[c->input_set].done &&
                    !case_has_step(c, WM_STEP_CHECK);
    for (EACH_BUFFER(each, c)) {
        possible = possible && (each->role == INPUT || (buffer_space(c, each) == DEVICE_MEMORY &&
                                                        upload_expected(c, each)));
    }
    if (!possible) {
        return false;
    }
    for (EACH_BUFFER(each, c)) {
        for (size_t i = 0; each->role != INPUT && i < each->member_count; i++) {
            comparison_spec spec = tolerance_spec(c, each, &each->members[i]);
            case_cuda(c, device_add_worst_error(&spec, buffer_in_use(c, each)->data,
                                                each->expected_on_device[c->input_set].data));
        }
    }
    double worst = 0;
    case_cuda(c, device_take_total(&worst));
    if (worst <= 1) {
        c->variant.result.worst_error = fmax(c->variant.result.worst_error, worst);
    }
    return worst <= 1;
}

static void judge_on_host(wm_case *c) {
    outputs_download(c, 0);
    verify_copy(c, 0);
}

void verify_call(wm_case *c) {
    if (!case_can_judge(c) || c->worker->job->pass == PASS_CAPTURE) {
        return;
    }
    case_run_callback(c, &c->suite->declared->collect);
    bool differs = c->variant.outputs_differ;
    if (differs && verify_on_device(c)) {
        return;
    }
    uint64_t checksum = buffers_checksum(c, true);
    verified_outputs *own = &c->variant.verified[c->input_set];
    const verified_outputs *other = &c->variant.verified[INPUT_SETS - 1 - c->input_set];
    if (own->known && own->checksum == checksum) {
        return;
    }

    if ((differs || !verify_on_device(c)) && !case_attempt(c, judge_on_host)) {
        if (c->outcome == STATUS_WRONG && other->known && other->checksum == checksum) {
            text_append(&c->reason, "; ",
                        "that is a stale result, for the values that the inputs held before");
        }
        case_rethrow(c);
    }
    c->variant.outputs_differ |= own->known;
    *own = (verified_outputs){true, checksum};
}
