target_sources(jibe_objects PRIVATE clone.c effects.c fold.c lanes.c map.c math.c print.c range.c
               region.c site.c typed.c verify.c)
