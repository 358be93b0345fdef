target_sources(jibe_objects PRIVATE affine.c carry.c dependence.c divergence.c explain.c forward.c
               guard.c lanes.c plan.c poll.c prune.c release.c threads.c work.c)
