translator_sources += files('node.c', 'text.c', 'type.c')
