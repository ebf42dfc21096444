target_sources = files('profile.c', 'target.c')
translator_sources += target_sources
