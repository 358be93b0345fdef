target_sources(jibe_objects PRIVATE call.c fake_check.c function.c intercept.c mode.c outline.c
                                    run.c show.c)
