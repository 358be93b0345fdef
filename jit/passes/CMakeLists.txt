target_sources(jibe_objects PRIVATE affine.c carry.c dependence.c divergence.c explain.c
               footprint.c forward.c guard.c lanes.c ownership.c ownership_calls.c plan.c poll.c prune.c  span.c
               threads.c work.c)
