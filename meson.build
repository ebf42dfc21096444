project('crosswarp', 'c', version: '0.1.0', license: 'MIT', meson_version: '>= 0.61',
        default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')
root_include = include_directories('.', 'include')
library_dependencies = [
    dependency('tree-sitter'), # 0.20.7 or later, whose pkg-config file says 0.6.3
    dependency('libxxhash'),
    dependency('threads'),
    cc.find_library('m'),
    cc.find_library('dl', required: false),
]

# Each folder adds its files to these.
translator_sources = []
runtime_sources = []

subdir('grammar')
subdir('src')
subdir('emit')
subdir('runtime')
subdir('cli')
subdir('tests')
