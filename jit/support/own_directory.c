#include "jit/support/own_directory.h"

#include <dlfcn.h>
#include <link.h>

bool own_directory(char directory[PATH_MAX]) {
    Dl_info self;
    void *map;
    /* The loader's record of the origin stays right after a change of working directory. */
    return dladdr1((void *)own_directory, &self, &map, RTLD_DL_LINKMAP) &&
           *((struct link_map *)map)->l_name && dlinfo(map, RTLD_DI_ORIGIN, directory) == 0;
}
