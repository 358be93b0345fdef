target_sources(jibe_objects PRIVATE constant.c expression.c lexer.c literal.c module.c parser.c
               reader.c statement.c)
