/* Runs one section of the benchmark. scripts/bench gives each a fresh process. */
#include "harness.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *title;
    void (*run)(void);
} sections[] = {
#define SECTION_ROW(name, title) {#name, title, section_##name},
    SECTIONS(SECTION_ROW)
#undef SECTION_ROW
};

int main(int argc, char **argv) {
    bool listing = argc == 2 && strcmp(argv[1], "--list") == 0;
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; argc == 2 && i < COUNT_OF(sections); i++) {
        if (listing) {
            puts(sections[i].name);
        } else if (strcmp(argv[1], sections[i].name) == 0) {
            printf("\n== %s: %s\n", sections[i].name, sections[i].title);
            sections[i].run();
            return 0;
        }
    }
    if (!listing) {
        fail("usage: jibe_bench SECTION | --list");
    }
    return 0;
}
