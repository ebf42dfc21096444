# After a change to grammar.js, run `tree-sitter generate --abi 14 && tree-sitter test` in this folder.
add_project_arguments('-DTREE_SITTER_HIDE_SYMBOLS', language: 'c')
grammar_sources = files('src/parser.c')
translator_sources += grammar_sources
