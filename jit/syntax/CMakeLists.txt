target_sources(jibe_objects PRIVATE class.c constant.c expression.c function.c lexer.c literal.c match.c
               module.c parser.c reader.c statement.c string.c)
