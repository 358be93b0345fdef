target_sources(jibe_objects PRIVATE assign.c attribute.c buffer.c coerce.c comparison.c constants.c
               display.c expression.c formula.c list.c names.c object.c operator.c power.c
               subscript.c syntax_operator.c table.c)
