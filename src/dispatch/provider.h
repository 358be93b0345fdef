/* The `std::` operators, as src/ops hands them to the dispatcher. A file is parsed when one of its
 * names is first needed. All files share one namespace, and names that start with `_` are not
 * listed. */
#ifndef SRC_DISPATCH_PROVIDER_H
#define SRC_DISPATCH_PROVIDER_H

typedef struct {
    const char *name, *source;
    const char *const *defines; /* the names of its top-level defs, ended by NULL */
} standard_file;

/* Ended by a NULL name. */
extern const standard_file standard_files[];

#endif
