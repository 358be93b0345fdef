#include "jit/llvm/tools.h"

#include "jit/ir/typed.h"
#include "jit/llvm/provider/api.h"
#include "jit/support/environment.h"
#include "jit/support/fork.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static tools wanted;

static void read_switches(void) {
    wanted = (tools){.debugger = environment_is_on("JIBE_DEBUG"),
                     .perf = environment_is_on("JIBE_PERF_MAP")};
}

tools tools_wanted(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, read_switches);
    return wanted;
}

/* All of an object's functions are in one section. Appends its address and size. */
static bool print_extent(text *out, const text *object, uintptr_t entry) {
    fork_put_off();
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(object->bytes, object->length, "jibe", false);
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &message);
    LLVMDisposeMessage(message);
    if (binary) {
        LLVMSymbolIteratorRef each = LLVMObjectFileCopySymbolIterator(binary);
        LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
        for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, each); LLVMMoveToNextSymbol(each)) {
            if (strcmp(LLVMGetSymbolName(each), ENTRY_NAME) == 0) {
                LLVMMoveToContainingSection(section, each);
                text_printf(out, "%" PRIx64 " %" PRIx64 " ", entry - LLVMGetSymbolAddress(each),
                            LLVMGetSectionSize(section));
            }
        }
        LLVMDisposeSectionIterator(section);
        LLVMDisposeSymbolIterator(each);
        LLVMDisposeBinary(binary);
    }
    LLVMDisposeMemoryBuffer(buffer);
    fork_allow();
    return out->length > 0;
}

/* perf fixes the path. Anyone can make a file there, and other JITs in the process share it. */
static void append_to_map(const text *line) {
    char path[sizeof "/tmp/perf-.map" + 20];
    (void)snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    int map = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                   S_IRUSR | S_IWUSR);
    if (map < 0) {
        return;
    }
    struct stat status;
    if (fstat(map, &status) == 0 && status.st_uid == geteuid() && status.st_nlink == 1) {
        ssize_t written = write(map, line->bytes, line->length);
        (void)written; /* a profile without a name is no reason to fail a call */
    }
    (void)close(map);
}

void tools_name_for_perf(const text *object, void (*entry)(void), const char *name) {
    text line = {0};
    if (print_extent(&line, object, (uintptr_t)entry)) {
        text_name(&line, name);
        text_puts(&line, "\n");
        if (!line.failed) {
            append_to_map(&line);
        }
    }
    text_free(&line);
}
