target_sources(jibe_objects PRIVATE call.c call_graph.c callee.c closure.c generator.c inlining.c
               resume.c)
