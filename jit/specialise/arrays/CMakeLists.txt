target_sources(jibe_objects PRIVATE array.c broadcast.c element.c fill.c fusion.c overlap.c
               widening.c)
