add_subdirectory(planning)
add_subdirectory(loops)
add_subdirectory(vectorise)
add_subdirectory(lowering)

target_sources(jibe_objects PRIVATE container_accesses.c count_work.c flatten.c ownership.c ownership_calls.c poll.c
                                    prune.c run.c)
