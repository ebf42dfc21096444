translator_sources += files('output.c')

subdir('written')
subdir('lower')
subdir('converge')
subdir('spaces')
subdir('cpu')
subdir('print')
