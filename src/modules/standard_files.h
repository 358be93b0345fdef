/* The standard operators, as src/ops hands them to the dispatcher. A file is parsed when one of its
 * names is first needed. */
#ifndef SRC_MODULES_STANDARD_FILES_H
#define SRC_MODULES_STANDARD_FILES_H

typedef struct {
    const char *name;   /* in diagnostics */
    const char *module; /* its dotted path, which starts with its namespace: "numpy.linalg.norms" */
    const char *source;
    const char *const *defines; /* the names of its top-level defs, ended by NULL */
} standard_file;

/* Ended by a NULL name. */
extern const standard_file standard_files[];

#endif
