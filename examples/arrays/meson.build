foreach name : ['distances', 'heat', 'products']
    executable(name, name + '.c', dependencies: crosswarp_dep)
endforeach
