// The structure of CUDA C++ that does not depend on what names mean.
//
// `a < b > (c)`, `T * x` and `(T) - x` cannot be parsed without a scope, so a declaration or an expression
// statement is kept as a *run* of tokens. The grammar decides where each run ends, and what each pair of
// braces holds. It accepts any text whose brackets match: a run that lacks its `;` is `unterminated`, and
// costs nothing but itself.
//
// Runs are described by state machines. A state is a hidden rule for "the run so far", and a table says
// where each kind of input leads from it.

const CLASS_KEYS = ['struct', 'class', 'union'];
const ACCESS = ['public', 'protected', 'private'];
const STATEMENT_KEYWORDS =
    ['if', 'else', 'switch', 'case', 'default', 'while', 'do', 'for', 'break', 'continue', 'return', 'goto'];

// The parentheses after these are no parameter list.
const TAKE_OPERAND = [
    '__attribute__', '__declspec', 'alignas', '__align__', '__launch_bounds__', '__cluster_dims__', '__maxnreg__',
    'decltype', '__typeof__',
];

// The kinds of input. Every token is of one kind, except `;`, the closing brackets and pragmas.
const inputs = $ => ({
    name: $._identifier,
    word: choice('constexpr', 'enum', $._number, $._character, '~', '::'),
    string: $._string,
    using: 'using',
    inline: 'inline',
    extern: 'extern',
    namespace: 'namespace',
    classKey: choice(...CLASS_KEYS),
    access: choice(...ACCESS),
    statementKeyword: choice(...STATEMENT_KEYWORDS),
    exceptions: choice('noexcept', 'throw', 'try'),
    specifier: $._specifier,
    operatorName: $._operator_name,
    attributes: $._attributes,
    parentheses: $._parentheses,
    brackets: $._brackets,
    braces: $.block,
    members: $.declaration_list,
    body: $.function_body,
    assign: '=',
    colon: ':',
    question: '?',
    arrow: '->',
    ellipsis: '...',
    reference: choice('&', '&&'),
    closingAngle: choice('>', '>>'),
    operator: $._operator,
});

const WORDS = [
    'name', 'word', 'string', 'using', 'inline', 'extern', 'classKey', 'exceptions', 'specifier', 'operatorName',
    'attributes',
];
const OPERATORS = ['assign', 'colon', 'question', 'arrow', 'ellipsis', 'reference', 'closingAngle', 'operator'];
const ANYTHING = [...WORDS, ...OPERATORS, 'parentheses', 'brackets', 'braces'];

const all = (kinds, state) => Object.fromEntries(kinds.map(kind => [kind, state]));

// Declarations in a namespace or class. The question is whether braces are a function's body, which ends
// the declaration. Angle brackets cannot be paired (`enable_if_t<N < 4>`), so no state counts them.

const head = {
    ...all([...ANYTHING, 'statementKeyword'], '_head'),
    classKey: '_class_head',
    parentheses: '_signature',
    assign: '_value',
};

const classHead = {
    ...all([...ANYTHING, 'access'], '_class_head'),
    parentheses: '_class_signature',
    assign: '_value',
    braces: null,
    members: '_head',
};

// After what may be a parameter list. An operator shows that it was not: `array<int, f(2)> a{}`.
const signature = (self, otherwise) => ({
    ...all(OPERATORS, otherwise),
    ...all([...WORDS, 'reference', 'parentheses', 'brackets'], self),
    classKey: '_class_head',
    arrow: '_trailing_return',
    colon: '_initializer_name',
    assign: '_value',
    body: '_definition',
});

const DECLARATION = {
    start: {
        ...head,
        name: '_name', using: '_using', inline: '_inline', extern: '_extern', namespace: '_namespace', braces: null,
    },
    _head: head,
    _class_head: classHead,
    _signature: signature('_signature', '_head'),
    _class_signature: signature('_class_signature', '_class_head'),
    _trailing_return: {...all(ANYTHING, '_trailing_return'), assign: '_value', braces: null, body: '_definition'},

    // In `A() : a(1), b{2} {}`, braces after a name initialise it, and braces after an initialiser are the body.
    _initializer_name: {
        ...all(ANYTHING, '_initializer_name'),
        ...all(['parentheses', 'braces'], '_initializer'),
        classKey: '_class_head',
    },
    _initializer: {
        ...all(OPERATORS, '_initializer_name'),
        ...all(['ellipsis', 'parentheses'], '_initializer'),
        body: '_definition',
    },

    // Whole, unless an operator follows: `auto f() -> enable_if_t<is_real<T>{}> {}`.
    _definition: all(['closingAngle', 'operator', 'reference'], '_trailing_return'),

    // An initialiser, or a template parameter's default, which a `>` may end.
    _value: {...all([...ANYTHING, 'statementKeyword'], '_value'), closingAngle: '_head'},

    // `NAME(...)` is a constructor if one of these follows. Otherwise it is a macro that was not defined.
    _name: {...head, parentheses: '_call', braces: '_macro_block'},
    _call: {
        ...signature('_signature', '_head'),
        ...all(WORDS, null),
        ...all(['exceptions', 'specifier'], '_signature'),
    },
    _macro_block: {},

    _using: {...head, namespace: '_head'},
    _inline: {...head, namespace: '_namespace'},
    _namespace: {...all(['name', 'word', 'inline', 'specifier', 'attributes'], '_namespace'), assign: '_value'},
    _extern: {...head, string: '_linkage'},
    _linkage: {...head, braces: null},
};

// Statements. Every run goes on to its `;`, and only a local class holds declarations.

const run = {...all([...ANYTHING, 'namespace'], '_run'), classKey: '_local_class'};

const STATEMENT = {
    start: {...run, name: '_label', attributes: '_attributed', braces: null},
    _run: run,
    _label: {...run, colon: null},
    _attributed: {...run, attributes: '_attributed', braces: null},
    _local_class: {
        ...all([...ANYTHING, 'access'], '_local_class'),
        ...all(['parentheses', 'assign', 'members'], '_run'),
        braces: null,
    },
};

const oneOf = rules => rules.length === 1 ? rules[0] : choice(...rules);

// The rule of each state: every way to arrive there.
function rulesOf(machine) {
    const arrivals = (state, $) => Object.entries(machine).flatMap(([from, row]) => {
        const leading = Object.keys(row).filter(kind => row[kind] === state).map(kind => inputs($)[kind]);
        if (leading.length === 0)
            return [];
        return [from === 'start' ? oneOf(leading) : seq($[from], oneOf(leading))];
    });
    return Object.fromEntries(statesOf(machine).map(state => [state, $ => oneOf(arrivals(state, $))]));
}

const statesOf = (machine, ...except) => Object.keys(machine).filter(state => !['start', ...except].includes(state));
const anyState = ($, machine, ...except) => choice(...statesOf(machine, ...except).map(state => $[state]));
const anyInput = ($, kinds) => choice(...kinds.map(kind => inputs($)[kind]));

// For a rule that applies only where nothing longer does.
const lastResort = rule => prec(-1, rule);

module.exports = grammar({
    name: 'crosswarp',
    word: $ => $._identifier,
    extras: $ => [/\s/, /\\\r?\n/, $._comment, $._directive],

    rules: {
        translation_unit: $ => repeat($._declaration),

        _declaration: $ => choice(
            $.declaration,
            $.function_definition,
            $.namespace_definition,
            $.linkage_specification,
            $.access_specifier,
            $.block,
            alias($._pragma, $.pragma),
            alias($._unterminated_declaration, $.unterminated),
        ),
        declaration: $ => seq(optional(anyState($, DECLARATION, '_definition')), ';'),
        function_definition: $ => lastResort($._definition),
        namespace_definition: $ => seq($._namespace, $.declaration_list),
        linkage_specification: $ => seq($._linkage, $.declaration_list),
        access_specifier: _ => seq(choice(...ACCESS), ':'),
        _unterminated_declaration: $ => lastResort(choice(anyState($, DECLARATION, '_definition'), ...ACCESS)),
        ...rulesOf(DECLARATION),

        declaration_list: $ => seq('{', repeat($._declaration), '}'),
        function_body: $ => seq('{', repeat($._statement), '}'),
        block: $ => seq('{', repeat($._statement), '}'), // also a lambda's body, or an initialiser list

        _statement: $ => choice(
            $.simple_statement,
            $.labeled_statement,
            $._structured_statement,
            seq($._attributed, $._structured_statement),
            alias($._unterminated_run, $.unterminated),
        ),
        _structured_statement: $ => choice(
            $.block, $.if_statement, $.switch_statement, $.while_statement, $.do_statement, $.for_statement,
            $.case_statement, $.default_statement, $.break_statement, $.continue_statement, $.return_statement,
            $.goto_statement, $.pragma, $.misplaced_keyword, alias($._unterminated_jump, $.unterminated),
        ),
        simple_statement: $ => seq(optional(anyState($, STATEMENT)), ';'),
        ...rulesOf(STATEMENT),

        // What is optional here, C++ mostly demands; the tree's reader says what is missing.
        if_statement: $ => prec.right(seq(
            'if', optional('constexpr'), $._parentheses, optional($._statement), optional($.else_clause))),
        else_clause: $ => prec.right(seq('else', optional($._statement))),
        switch_statement: $ => prec.right(seq('switch', $._parentheses, optional($._statement))),
        while_statement: $ => prec.right(seq('while', $._parentheses, optional($._statement))),
        for_statement: $ => prec.right(seq('for', $._parentheses, optional($._statement))),
        do_statement: $ => prec.right(seq('do', optional(seq($._statement, optional($.do_condition))))),
        do_condition: $ => prec.right(seq('while', optional(seq($._parentheses, optional(';'))))),
        labeled_statement: $ => prec.right(seq($._label, ':', optional($._statement))),
        case_statement: $ => prec.right(seq($._case, ':', optional($._statement))),
        default_statement: $ => prec.right(seq('default', ':', optional($._statement))),
        pragma: $ => prec.right(seq($._pragma, optional($._statement))),
        break_statement: _ => seq('break', ';'),
        continue_statement: _ => seq('continue', ';'),
        return_statement: $ => seq($._return, ';'),
        goto_statement: $ => seq($._goto, ';'),

        _return: $ => choice('return', seq($._return, anyInput($, ANYTHING))),
        _goto: $ => choice('goto', seq($._goto, $._identifier)),
        _case: $ => choice('case', seq($._case, $._constant)),
        _constant: $ => choice(
            anyInput($, ANYTHING.filter(kind => kind !== 'colon' && kind !== 'question')),
            prec.right(seq('?', repeat($._constant), optional(':'))),
        ),
        _unterminated_run: $ => lastResort(anyState($, STATEMENT)),
        _unterminated_jump: $ => lastResort(choice($._return, $._goto, $._case, 'break', 'continue', 'default')),
        misplaced_keyword: _ => lastResort(
            choice('if', seq('if', 'constexpr'), 'else', 'switch', 'while', 'for', ...ACCESS)),

        _specifier: $ => prec.right(seq(choice(...TAKE_OPERAND), optional($._parentheses))),
        _operator_name: _ => prec.right(seq('operator', optional('='))),
        _parentheses: $ => seq('(', repeat($._enclosed), ')'),
        _brackets: $ => seq('[', repeat($._enclosed), ']'),
        _attributes: $ => seq('[[', repeat($._enclosed), ']', ']'),
        _enclosed: $ => choice(anyInput($, [...ANYTHING, 'namespace', 'access', 'statementKeyword']), ';', $._pragma),

        _identifier: _ => /([A-Za-z_$]|[^\x00-\x7f])([A-Za-z0-9_$]|[^\x00-\x7f])*/,
        _number: _ => /\.?[0-9]([A-Za-z0-9_.]|'[A-Za-z0-9_]|[eEpP][+-])*/,
        _string: _ => token(choice(/(u8|[uUL])?"([^"\\\n]|\\.|\\\n)*"/, /R"\(([^)]|\)+[^)"])*\)+"/)),
        _character: _ => /(u8|[uUL])?'([^'\\\n]|\\.)*'/,
        _operator: _ => token(choice(
            /[-+*\/%^|!<,.]/, /[-+*\/%^|!<>&=]=/, '<<', '<<=', '>>=', '||', '++', '--', '.*', '->*')),
        _pragma: _ => token(prec(1, /#[ \t]*pragma([^\n\\]|\\.|\\\r?\n)*/)),
        _directive: _ => /#([^\n\\]|\\.|\\\r?\n)*/,
        _comment: _ => token(choice(/\/\/[^\n]*/, /\/\*[^*]*\*+([^\/*][^*]*\*+)*\//)),
    },
});
