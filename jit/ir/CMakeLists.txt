target_sources(jibe_objects PRIVATE fold.c math.c print.c range.c region.c site.c typed.c verify.c)
