base_sources = files('arena.c', 'problem.c', 'spelling.c', 'token.c', 'unit.c')
translator_sources += base_sources
