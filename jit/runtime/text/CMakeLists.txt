target_sources(jibe_objects PRIVATE array_text.c builder.c case.c codec.c edit.c fields.c numeral.c
               operand.c parse.c percent.c print.c search.c spec.c split.c unicode.c)
