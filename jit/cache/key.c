/* Hashing all that planning and lowering read. */
#include "jit/cache/cache.h"
#include "jit/ir/backend.h"
#include "jit/ir/site.h"

#include <link.h>
#include <string.h>

typedef struct hasher {
    cache_key key;
    arena *memory;
    bool *is_queued;
    struct {
        const inst **items;
        size_t count;
    } queue; /* chains of operands can be too long to recurse along */
} hasher;

cache_key cache_key_extend(cache_key key, const void *bytes, size_t size) {
    XXH128_hash_t parts[] = {{key.low, key.high}, XXH3_128bits(bytes, size)};
    XXH128_hash_t hash = XXH3_128bits(parts, sizeof parts);
    return (cache_key){hash.low64, hash.high64};
}

static void add_bytes(hasher *self, const void *bytes, size_t size) {
    self->key = cache_key_extend(self->key, bytes, size);
}

static void add_number(hasher *self, int64_t number) {
    add_bytes(self, &number, sizeof number);
}

static void add_string(hasher *self, const char *string) {
    add_bytes(self, string, string ? strlen(string) + 1 : 0);
}

static void add_reference(hasher *self, const inst *referred) {
    add_number(self, referred ? referred->id : 0);
    if (referred && !self->is_queued[referred->id]) {
        self->is_queued[referred->id] = true;
        ARENA_PUSH(self->memory, self->queue, referred);
    }
}

static void add_references(hasher *self, inst *const *referred, size_t count) {
    add_number(self, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        add_reference(self, referred[i]);
    }
}

static void add_block(hasher *self, const block *body) {
    FOR_EACH_INST (each, body) {
        add_reference(self, each);
    }
    add_reference(self, NULL);
}

static void add_origin(hasher *self, const origin *place) {
    for (; (place = origin_shown(place)); place = place->caller) {
        jibe_frame frame = unit_frame(place->unit, place->function, place->where);
        add_string(self, frame.file);
        add_string(self, frame.function);
        add_string(self, frame.text);
        add_number(self, frame.line);
        add_number(self, frame.column);
    }
    add_string(self, NULL);
}

/* Hashes the struct itself, less the pointers that add_inst follows. So a new field is never left
 * out: a number is covered as it is, and a forgotten pointer makes misses, not wrong hits. */
static void add_plain_fields(hasher *self, const inst *added) {
    inst plain;
    memcpy(&plain, added, sizeof plain);
    plain.args = NULL;
    plain.name = NULL;
    plain.site = NULL;
    plain.kernel_call = NULL;
    plain.origin = NULL;
    plain.region = NULL;
    plain.parent = NULL;
    plain.target = plain.stands_for = plain.previous = plain.next = NULL;
    plain.body = plain.otherwise = (block){0};
    memset((void *)plain.key.operands, 0, sizeof plain.key.operands);
    add_bytes(self, &plain, offsetof(inst, hh));
}

static void add_region(hasher *self, const region *covered) {
    add_number(self, covered ? covered->item_bytes : -1);
    if (covered) {
        add_number(self, covered->may_self_overlap);
        add_reference(self, covered->data);
        add_references(self, covered->shape, (size_t)covered->rank);
        add_references(self, covered->strides, (size_t)covered->rank);
    }
}

static void add_inst(hasher *self, const inst *added) {
    add_plain_fields(self, added);
    add_references(self, added->args, added->count);
    add_reference(self, added->target);
    add_reference(self, added->stands_for);
    add_reference(self, added->parent ? added->parent->owner : NULL);
    add_block(self, &added->body);
    add_block(self, &added->otherwise);
    if (added->op == OP_BYTES) {
        add_bytes(self, added->name, (size_t)added->integer);
    } else {
        add_string(self, added->name);
    }
    add_number(self, added->site ? (int64_t)added->site->kind : -1);
    add_number(self, added->site ? (int64_t)added->site->table_offset : 0);
    add_origin(self, added->origin);
    add_region(self, added->region);
    effect_list effects =
        added->kernel_call ? added->kernel_call->summary.memory : (effect_list){0};
    add_number(self, (int64_t)effects.count);
    for (size_t i = 0; i < effects.count; i++) {
        add_number(self, effects.items[i].writes);
        add_region(self, effects.items[i].view);
    }
}

static void add_program(hasher *self, const program *code) {
    add_number(self, code->inst_count);
    add_number(self, code->is_callee | code->calls_kernels << 1);
    add_number(self, (int64_t)code->functions.count);
    for (size_t i = 0; i < code->functions.count; i++) {
        const function *added = code->functions.items[i];
        add_string(self, added->name);
        add_references(self, added->parameters.items, added->parameters.count);
        add_reference(self, added->state);
        add_block(self, &added->body);
        add_number(self, added->slot_count);
    }
    /* Planning may come upon a pure instruction that nothing uses yet, and rely on its range. */
    for (const inst *pure = code->pure_table; pure; pure = pure->hh.next) {
        add_reference(self, pure);
    }
    add_reference(self, NULL);
    for (size_t i = 0; i < self->queue.count; i++) {
        add_inst(self, self->queue.items[i]);
    }
}

static void add_options(hasher *self, const codegen_options *options) {
    add_string(self, options->backend->version());
    add_string(self, options->triple);
    add_string(self, options->cpu);
    add_string(self, options->features);
    add_string(self, options->passes);
    add_string(self, options->target_version);
    add_string(self, options->vector_math_prefix);
    const int64_t numbers[] = {
        options->vector_bits, options->cheap_masks,      options->vector_math_bits,
        options->fastmath,    options->unchecked_bounds, options->checked_arithmetic,
        options->observe,     options->memory_limit,     options->thread_limit,
        options->line_tables, options->never_polls,      options->instruction_alignment};
    add_bytes(self, numbers, sizeof numbers);
}

static bool add_build_note(hasher *self, const char *notes, size_t size, size_t alignment) {
    ElfW(Nhdr) note;
    for (size_t at = 0; at + sizeof note <= size;) {
        memcpy(&note, notes + at, sizeof note);
        const char *owner = notes + at + sizeof note;
        size_t content = (at + sizeof note + note.n_namesz + alignment - 1) & -alignment;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            strcmp(owner, ELF_NOTE_GNU) == 0) {
            add_bytes(self, notes + content, note.n_descsz);
            return true;
        }
        at = (content + note.n_descsz + alignment - 1) & -alignment;
    }
    return false;
}

/* Adds the build id of a loaded file if Jibe is in it, and then returns 1 to end the search. */
static int add_own_build(struct dl_phdr_info *file, size_t size, void *context) {
    (void)size;
    bool is_own = false;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        uintptr_t offset = (uintptr_t)add_own_build - file->dlpi_addr - segment->p_vaddr;
        is_own |= segment->p_type == PT_LOAD && offset < segment->p_memsz;
    }
    for (size_t i = 0; is_own && i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers */
        const char *notes = (const char *)(file->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE &&
            add_build_note(context, notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4)) {
            return 1;
        }
    }
    return 0;
}

bool cache_key_of(const program *code, const codegen_options *options, cache_key *key) {
    hasher self = {.memory = code->memory,
                   .is_queued = ARENA_ARRAY(code->memory, bool, code->inst_count + 1)};
    if (!dl_iterate_phdr(add_own_build, &self)) {
        return false;
    }
    add_options(&self, options);
    bool is_plain = options->plain.on_error && !code->is_callee;
    add_number(&self, is_plain ? (int64_t)options->plain.result : -1);
    add_program(&self, code);
    *key = self.key;
    return true;
}
