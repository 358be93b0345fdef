target_sources(jibe_objects PRIVATE callback.c callees.c code.c foreign.c key.c op.c overload.c
               table.c target.c target_spec.c)
