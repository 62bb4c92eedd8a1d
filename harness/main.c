/* A member of the library by itself, so that the linker leaves it out of a program that has a
 * main() of its own. */
#include <warpmark/warpmark.h>

int main(int argc, char **argv) {
    return wm_main(argc, argv);
}
