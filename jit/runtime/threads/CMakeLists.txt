target_sources(jibe_objects PRIVATE affinity.c blocks.c cancel.c cgroup.c pool.c thread.c
               thread_count.c)
