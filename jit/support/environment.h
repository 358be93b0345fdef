#ifndef JIT_SUPPORT_ENVIRONMENT_H
#define JIT_SUPPORT_ENVIRONMENT_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Whether a variable is set to anything but "" or "0". In a set-user-ID program none is. */
static inline bool environment_is_on(const char *variable) {
    const char *setting = secure_getenv(variable);
    return setting && *setting && strcmp(setting, "0") != 0;
}

#endif
