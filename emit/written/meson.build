translator_sources += files(
    'adapt.c', 'declaration.c', 'directives.c', 'extensions.c', 'indices.c', 'library.c', 'lockstep.c', 'macros.c', 'reach.c',
    'shape.c', 'spelling.c', 'tokens.c', 'tuples.c', 'written.c')
