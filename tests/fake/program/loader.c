/* Linked in with --wrap=dlopen and --wrap=dlsym, so that FAKE_MISSING can hide a library or a
 * function, whatever the machine has installed. */
#include <fnmatch.h>
#include <stdlib.h>

void *real_open(const char *name, int flags) __asm__("__real_dlopen");
void *open_unless_missing(const char *name, int flags) __asm__("__wrap_dlopen");
void *real_find(void *library, const char *name) __asm__("__real_dlsym");
void *find_unless_missing(void *library, const char *name) __asm__("__wrap_dlsym");

/* A name that nothing has makes the real function fail, and set dlerror. */
static const char *unless_missing(const char *name) {
    const char *pattern = getenv("FAKE_MISSING");
    return pattern != NULL && name != NULL && fnmatch(pattern, name, 0) == 0 ? "/missing" : name;
}

void *open_unless_missing(const char *name, int flags) {
    return real_open(unless_missing(name), flags);
}

void *find_unless_missing(void *library, const char *name) {
    return real_find(library, unless_missing(name));
}
