target_sources(jibe_objects PRIVATE affine.c carried.c dependence.c divergence.c explain.c
               footprint.c forwarding.c guard.c lanes.c plan.c span.c threads.c work.c)
