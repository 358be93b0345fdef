/* Plugins: shared libraries that register operators, overloads, fakes, rules and targets. */
#ifndef JIBE_PLUGIN_H
#define JIBE_PLUGIN_H

#include <jibe/error.h>

JIBE_BEGIN_DECLS

#define JIBE_ABI_VERSION 2

/* What JIBE_PLUGIN defines. One built for another JIBE_ABI_VERSION is refused. */
typedef struct jibe_plugin {
    int abi_version;

    /* Runs once, with the registry locked, so it must not wait for another thread that uses Jibe.
     * If it fails, all that it registered is undone, and the handles it was given are freed. */
    jibe_error *(*start)(void);
} jibe_plugin;

/* A plugin's entry point, which Jibe itself does not define. */
JIBE_API const jibe_plugin *jibe_plugin_entry(void);

/* Defines it. Write this once, at file scope: `JIBE_PLUGIN(start);` */
#define JIBE_PLUGIN(start)                                           \
    const jibe_plugin *jibe_plugin_entry(void) {                     \
        static const jibe_plugin plugin = {JIBE_ABI_VERSION, start}; \
        return &plugin;                                              \
    }                                                                \
    typedef int jibe_plugin_takes_a_semicolon

/* Opens a plugin with its symbols global, and starts it. It stays for the life of the process, and
 * loading the same file again does nothing. Safe across threads. */
JIBE_API jibe_error *jibe_load_library(const char *path);

JIBE_END_DECLS

#endif
