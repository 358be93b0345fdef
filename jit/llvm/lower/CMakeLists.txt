target_sources(jibe_objects PRIVATE access.c build.c carry.c check.c control.c cut.c debug.c
               function.c loop.c masks.c math.c module.c operation.c scope.c segment.c stack.c
               storage.c task.c value.c)
