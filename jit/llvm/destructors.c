/* LLVM makes many of its tables on first use, and registers their destructors then. `exit` runs the
 * newest handlers first, so no handler of Jibe's can come before them all and wait for a thread
 * that is still compiling. Instead, LLVM's own binding of `__cxa_atexit` is pointed at a function
 * that registers nothing. The rest of the process keeps the real one. */
#include "jit/llvm/destructors.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as integers */

static int register_nothing(void (*destructor)(void *), void *object, void *library) {
    (void)destructor, (void)object, (void)library;
    return 0;
}

/* 0 if there is none. The loader has already relocated those that are addresses. */
static uintptr_t dynamic_entry(const struct link_map *map, Elf64_Sxword tag) {
    const Elf64_Dyn *entry = map->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) {
        entry++;
    }
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* Whether the loader made a page read-only after filling in its addresses. */
static bool is_sealed(const struct link_map *map, uintptr_t page, uintptr_t page_size) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)map->l_addr;
    const Elf64_Phdr *segment = (const Elf64_Phdr *)(map->l_addr + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++, segment++) {
        uintptr_t start = map->l_addr + segment->p_vaddr, end = page + page_size;
        if (segment->p_type == PT_GNU_RELRO && start < end && end <= start + segment->p_memsz) {
            return true;
        }
    }
    return false;
}

static void rebind(const struct link_map *map, uintptr_t slot) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE), page = slot & -page_size;
    if (mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) == 0) {
        *(uintptr_t *)slot = (uintptr_t)register_nothing;
        if (is_sealed(map, page, page_size)) {
            (void)mprotect((void *)page, page_size, PROT_READ);
        }
    }
}

static bool rebind_among(const struct link_map *map, Elf64_Sxword table, Elf64_Sxword size,
                         size_t first) {
    const Elf64_Rela *relocations = (const Elf64_Rela *)dynamic_entry(map, table);
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(map, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(map, DT_STRTAB);
    size_t count = relocations && symbols && names ? dynamic_entry(map, size) : 0;
    for (size_t i = first; i < count / sizeof *relocations; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (symbol->st_shndx == SHN_UNDEF && strcmp(names + symbol->st_name, "__cxa_atexit") == 0) {
            rebind(map, map->l_addr + relocations[i].r_offset);
            return true;
        }
    }
    return false;
}

/* NOLINTEND(performance-no-int-to-ptr) */

void destructors_forgo(void *library) {
    struct link_map *map;
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0 &&
        !rebind_among(map, DT_JMPREL, DT_PLTRELSZ, 0)) {
        /* Built with -fno-plt. The relative relocations come first, and name nothing. */
        rebind_among(map, DT_RELA, DT_RELASZ, dynamic_entry(map, DT_RELACOUNT));
    }
}
