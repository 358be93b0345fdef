#include "jit/runtime/values/buffer.h"

#include "jit/support/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE_BYTES = 64, SMALL_BLOCK_BYTES = 1024, HUGE_PAGE_THRESHOLD = 4 << 20 };

static char *align_up(char *address, size_t alignment) {
    return address + (-(uintptr_t)address & (alignment - 1));
}

/* First touching a large array costs more in page faults than most kernels do in arithmetic. */
static void prefer_huge_pages(char *data, size_t bytes) {
    char *first_page = align_up(data, (size_t)sysconf(_SC_PAGESIZE));
    (void)madvise(first_page, bytes - (size_t)(first_page - data), MADV_HUGEPAGE);
}

jibe_buffer *buffer_new(int64_t bytes, bool zeroed) {
    if (bytes < 0 || bytes > JIBE_MAX_EXTENT) {
        return NULL;
    }
    size_t size = sizeof(jibe_buffer) + CACHE_LINE_BYTES + (size_t)bytes;
    /* The C library has a quick store of small blocks for each thread, which `calloc` passes by. */
    bool is_small = size <= SMALL_BLOCK_BYTES;
    jibe_buffer *buffer = zeroed && !is_small ? memory_zeroed(size) : memory_allocate(size);
    if (!buffer) {
        return NULL;
    }
    char *data = align_up((char *)(buffer + 1), CACHE_LINE_BYTES);
    *buffer = (jibe_buffer){.references = 1, .data = data, .capacity = bytes};
    if (zeroed && is_small) {
        memset(data, 0, (size_t)bytes);
    }
    if (bytes >= HUGE_PAGE_THRESHOLD) {
        prefer_huge_pages(data, (size_t)bytes);
    }
    return buffer;
}

jibe_buffer *buffer_adopt(void (*release)(void *context), void *context) {
    jibe_buffer *buffer = memory_allocate(sizeof *buffer);
    if (buffer) {
        *buffer = (jibe_buffer){.references = 1, .release = release, .context = context};
    }
    return buffer;
}

void buffer_retain(jibe_buffer *buffer) {
    if (buffer) {
        atomic_fetch_add_explicit(&buffer->references, 1, memory_order_relaxed);
    }
}

void buffer_release(jibe_buffer *buffer) {
    /* No other thread can count with the only holder, which saves it a locked instruction. */
    if (buffer_is_unshared(buffer) ||
        (buffer && atomic_fetch_sub_explicit(&buffer->references, 1, memory_order_acq_rel) == 1)) {
        if (buffer->release) {
            buffer->release(buffer->context);
        }
        memory_free(buffer);
    }
}
