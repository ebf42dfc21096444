translator_sources += files('arena.c')
