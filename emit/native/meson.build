translator_sources += files('assumptions.c', 'components.c', 'faults.c', 'fence.c', 'indices.c', 'printf.c',
                            'requirements.c', 'rewriter.c', 'space_tests.c', 'volatile_words.c')
