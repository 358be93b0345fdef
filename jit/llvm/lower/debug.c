/* Line tables, for debuggers. Each function stands for no source of its own, and the kernels are
 * inlined into it, so that a backtrace has a frame for each call that the user wrote. */
#include "jit/ir/site.h"
#include "jit/llvm/lower/lower.h"

#include <string.h>

enum { DWARF_VERSION = 4 };

typedef struct described_kernel {
    const unit *unit;
    const char *name;
    LLVMMetadataRef subprogram;
} described_kernel;

struct debug_info {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef file, signature;
    struct {
        described_kernel *items;
        size_t count;
    } kernels;
};

static LLVMMetadataRef new_file(const debug_info *info, const char *path) {
    return LLVMDIBuilderCreateFile(info->builder, path, strlen(path), "", 0);
}

static LLVMMetadataRef new_subprogram(const debug_info *info, LLVMMetadataRef file,
                                      const char *name) {
    return LLVMDIBuilderCreateFunction(info->builder, file, name, strlen(name), "", 0, file, 0,
                                       info->signature, false, true, 0, LLVMDIFlagZero, true);
}

static void add_flag(const lowering *self, const char *name, unsigned number) {
    LLVMTypeRef type = LLVMInt32TypeInContext(self->context);
    LLVMAddModuleFlag(self->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(LLVMConstInt(type, number, false)));
}

void debug_open(lowering *self) {
    if (!self->options->line_tables) {
        return;
    }
    static const char producer[] = "Jibe";
    debug_info *info = self->debug = ARENA_NEW(self->code->memory, debug_info);
    info->builder = LLVMCreateDIBuilder(self->module);
    info->file = new_file(info, "<jibe>");
    info->signature =
        LLVMDIBuilderCreateSubroutineType(info->builder, info->file, NULL, 0, LLVMDIFlagZero);
    LLVMDIBuilderCreateCompileUnit(info->builder, LLVMDWARFSourceLanguageC, info->file, producer,
                                   sizeof producer - 1, true, "", 0, 0, "", 0,
                                   LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    add_flag(self, "Debug Info Version", LLVMDebugMetadataVersion());
    add_flag(self, "Dwarf Version", DWARF_VERSION);
}

void debug_close(lowering *self) {
    if (self->debug) {
        LLVMDIBuilderFinalize(self->debug->builder);
        LLVMDisposeDIBuilder(self->debug->builder);
    }
}

static LLVMMetadataRef subprogram_of(const lowering *self, const origin *place) {
    debug_info *info = self->debug;
    for (size_t i = info->kernels.count; i-- > 0;) {
        const described_kernel *known = &info->kernels.items[i];
        if (known->unit == place->unit && known->name == place->function) {
            return known->subprogram;
        }
    }
    LLVMMetadataRef made = new_subprogram(info, new_file(info, place->unit->file),
                                          *place->function ? place->function : "<module>");
    ARENA_PUSH(self->code->memory, info->kernels,
               (described_kernel){place->unit, place->function, made});
    return made;
}

static LLVMMetadataRef location_of(const lowering *self, const origin *place) {
    place = origin_shown(place);
    if (!place) {
        return LLVMDIBuilderCreateDebugLocation(self->context, 0, 0,
                                                LLVMGetSubprogram(self->function), NULL);
    }
    return LLVMDIBuilderCreateDebugLocation(
        self->context, (unsigned)place->where.line, (unsigned)place->where.column,
        subprogram_of(self, place), location_of(self, place->caller));
}

void debug_locate(lowering *self, const origin *place) {
    if (!self->debug) {
        return;
    }
    if (!LLVMGetSubprogram(self->function)) {
        size_t length;
        const char *name = LLVMGetValueName2(self->function, &length);
        LLVMSetSubprogram(self->function, new_subprogram(self->debug, self->debug->file, name));
    }
    LLVMSetCurrentDebugLocation2(self->builder, location_of(self, place));
}
