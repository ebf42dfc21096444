parse_sources = files('declared.c', 'outline.c', 'parse.c')
translator_sources += parse_sources
