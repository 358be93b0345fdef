/* Linkage macros shared by the public headers. */
#ifndef JIBE_EXPORT_H
#define JIBE_EXPORT_H

#define JIBE_API __attribute__((visibility("default")))
#define JIBE_NEVER_NULL __attribute__((returns_nonnull))
#define JIBE_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#ifdef __cplusplus
#define JIBE_BEGIN_DECLS extern "C" {
#define JIBE_END_DECLS }
#else
#define JIBE_BEGIN_DECLS
#define JIBE_END_DECLS
#endif

#endif
