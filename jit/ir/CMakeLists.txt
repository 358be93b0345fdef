target_sources(jibe_objects PRIVATE effects.c fold.c math.c print.c range.c region.c site.c typed.c verify.c)
