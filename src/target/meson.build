translator_sources += files('profile.c', 'target.c')
