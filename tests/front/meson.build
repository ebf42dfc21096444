executable(
    'dump',
    'dump.c',
    link_with: front_end,
    include_directories: root_include,
    dependencies: library_dependencies,
)
