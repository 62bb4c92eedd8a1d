/* An NVTX tool that appends each range, with those round it, to the file `ranges`. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <string.h>

static char open_ranges[16][200];
static int depth;

/* A copy of a text is its handle. */
static const void *make_domain(const char *name) {
    return strdup(name);
}

static const void *register_text(const void *domain, const char *text) {
    (void)domain;
    return strdup(text);
}

static int push(const char *domain, const nvtxEventAttributes_t *range) {
    snprintf(open_ranges[depth++], sizeof *open_ranges, "%s",
             (const char *)range->message.registered);
    FILE *log = fopen("ranges", "a");
    if (log == NULL) {
        return -1;
    }
    fputs(domain, log);
    for (int i = 0; i < depth; i++) {
        fprintf(log, "|%s", open_ranges[i]);
    }
    fputc('\n', log);
    return fclose(log);
}

static int pop(const void *domain) {
    (void)domain;
    return --depth;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table);

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table = NULL;
    unsigned size = 0;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size);
    *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)(void (*)(void))make_domain;
    *table[NVTX_CBID_CORE2_DomainRegisterStringA] =
        (NvtxFunctionPointer)(void (*)(void))register_text;
    *table[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)(void (*)(void))push;
    *table[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)(void (*)(void))pop;
    return 1;
}
