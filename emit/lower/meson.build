translator_sources += files('build.c')
