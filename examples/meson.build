subdir('arrays')
