subdir('base')
subdir('cpu')
