translator_sources += files('atomics.c', 'checks.c', 'collective.c', 'grid.c', 'inline.c', 'prologue.c',
                            'regions.c', 'storage.c', 'threads.c', 'uniform.c')
