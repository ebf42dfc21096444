subdir('arrays')
executable('own_target', 'own_target.c', dependencies: crosswarp_dep)
