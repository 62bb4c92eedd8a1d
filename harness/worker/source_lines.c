#include "worker/source_lines.h"

#include <math.h>
#include <stdlib.h>

#include "device/modules.h"
#include "results/kernel_name.h"
#include "support/memory.h"

static const counted_function *find_function(line_counter *self, const char *symbol,
                                             uint32_t module) {
    for (size_t i = self->function_count; i-- > 0;) {
        if (self->functions[i].module == module && text_equal(self->functions[i].symbol, symbol)) {
            return &self->functions[i];
        }
    }
    char *name = text_demangled(symbol);
    counted_function *added = APPEND(self->functions, self->function_count);
    *added = (counted_function){text_copy(symbol), module, kernel_short_name(name),
                                machine_code_of(symbol, module)};
    if (*added->name == '\0') {
        text_replace(&added->name, symbol);
    }
    free(name);
    return added;
}

static void add_at(line_counter *self, const counted_function *function, size_t index,
                   line_count which, double amount) {
    instruction at = index < function->code.count ? function->code.items[index] : (instruction){0};
    line_add(counts_line(self->counts, function->name, at.location.file, at.location.line, at.kind),
             which, amount);
}

void line_counter_add(const instruction_count *count, void *context) {
    const counted_function *function = find_function(context, count->symbol, count->module);
    size_t index = count->offset / INSTRUCTION_BYTES;
    bool is_long = count->which == stall_count(STALL_LONG_SCOREBOARD);
    bool is_short = count->which == stall_count(STALL_SHORT_SCOREBOARD);
    size_t producers[MAX_PRODUCERS];
    size_t found = (is_long || is_short) && index < function->code.count
                       ? machine_code_producers(&function->code, index, is_long, producers)
                       : 0;
    if (found == 0) {
        producers[found++] = index;
    }
    double left = count->amount;
    for (size_t i = 0; i < found && left > 0; i++) {
        double share = ceil(left / (double)(found - i));
        add_at(context, function, producers[i], count->which, share);
        left -= share;
    }
}

void line_counter_add_code(line_counter *self, const char *symbol, uint32_t module) {
    size_t known = self->function_count;
    const counted_function *function = find_function(self, symbol, module);
    for (size_t i = 0; self->function_count > known && i < function->code.count; i++) {
        instruction_kind kind = function->code.items[i].kind;
        if (kind == KIND_LOCAL || kind == KIND_FP64 || kind == KIND_TENSOR) {
            add_at(self, function, i, LINE_CODE, 1);
        }
    }
}

void line_counter_free(line_counter *self) {
    for (size_t i = 0; i < self->function_count; i++) {
        free(self->functions[i].symbol);
        free(self->functions[i].name);
        free(self->functions[i].code.items);
    }
    free(self->functions);
}
