add_subdirectory(compiling)
target_sources(jibe_objects PRIVATE call.c describe.c fake_check.c function.c intercept.c list.c
               mode.c run.c show.c)
