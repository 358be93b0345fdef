target_sources(jibe_objects PRIVATE access.c build.c check.c control.c debug.c lanes.c math.c
               module.c operation.c plain_entry.c stack.c value.c)
