# Every value but long_string is a regular expression. For each language:
#   files       the paths that may hold tests
#   test        a test's declaration, in the whole text; its group is the name
#   scope       a line that starts a test, a helper or a group of tests
#   comment     a line that is a comment
#   long_string what opens and closes a string of several lines
#   assertion   a line that can make a test fail
#   skip        a statement that skips the test that it stands in
#   skip_next   a line that skips the test that it declares or stands above
#   skip_file   a line that takes the whole file out
#   narrows     a line that may take tests out of a file that had them
#   condition   what makes a line that skips do so only sometimes
#   focus       a line that makes the other tests not run
languages:
  go:
    files: _test\.go$
    test: (?m)^(?:func (?:\([^)]*\) )?(Test(?:[^a-z(]\w*)?|Fuzz[^a-z(]\w*)\(|\s*[FXP]?It\("(.*?)",)
    scope: ^func |^\s*[FXP]?(It|Describe|Context|When|Specify)\(
    comment: ^\s*//
    assertion: \b(t|tb)\.(Error|Fatal|Fail)|\b(assert|require|qt|is)\.\w+\(|\bExpect\(|\.Assert\(|\(t,
    skip: ^[^"`]*(\b(t|tb|tt|test|c|f|b)|\.T\(\))\.Skip(f|Now)?\(|^\s*Skip\("
    skip_next: ^\s*[XP](It|Describe|DescribeTable|Context|When|Specify|Entry)\(
    skip_file: ^// ?(go:build|\+build) .*\b(ignore|never|skip|disabled|false)\b
    narrows: ^//go:build\s
    condition: ^\s*(if|case) |\{.*\bif\b
    focus: ^\s*F(It|Describe|DescribeTable|Context|When|Specify|Entry)\(
  javascript:
    files: ([._-](test|tests|spec|cy|e2e)|(^|/)(__tests__|tests?|specs?|e2e|cypress)/.*|(^|/)test)\.[cm]?[jt]sx?$
    test: (?m)^\s*[xf]?(?:it|test|specify|Deno\.test)(?:\.(?:skip|only|todo|fixme|fails|failing|concurrent|serial|(?:each|skipIf|runIf)\(.*?\)))*\(\s*["'`](.*?)["'`]\s*[,)]
    scope: ^\s*([xf]?(it|test|specify|describe|context|suite|Deno\.test)(\.(skip|only|todo|fixme|fails|failing|concurrent|serial|describe|(each|skipIf|runIf)\(.*?\)))*|;?\(.*\.skip\b.*?\))\(\s*(["'`]|$)
    comment: ^\s*(//|/?\*)
    assertion: \b(expect|assert)\b|\.should\b|\bt\.\w+\(
    skip: ^[^"'`]*\b(this|t|ctx|context)\.skip\(|^\s*pending\(|^[^"'`]*\btest\.(skip|fixme)\(\s*(\)|[^"'`\s])
    skip_next: ^\s*\.skip\(["'`].*["'`], *(async|function|\()|^\s*(.*(=>|\)) *\{ +)?(x(it|test|describe|context|specify)[(.]|(it|test|specify|describe|context|suite)(\.\w+)*(\.((skip|fixme|fails|failing)( ?\(\s*(["'`]|$)|\.\w)|(skipIf|runIf|todo)\()|\[["'`]skip["'`]\])|(it|describe|context|suite)\.skip\b|;?\(.*[?:] *(it|test|describe)\.skip\b.*\)\(|(it|test|describe|Deno\.test)\(.*\{\s*(skip|ignore|todo):\s*[^f\s])
    condition: '\?.*\.skip\b.*\)\(|\.(skipIf|runIf|todo)\(|\btest\.(skip|fixme)\(\s*[^"''`\s)]|\bif\b.*\.skip\(|\{\s*(skip|ignore):\s*[^"''`\s]'
    focus: ^\s*\.only\(["'`].*["'`], *(async|function|\()|^\s*(.*(=>|\)) *\{ +)?(f(it|describe)(\.each\b|\(\s*["'`])|(it|test|specify|describe|context|suite|Deno\.test)(\.\w+)*(\.only\b|\[["'`]only["'`]\])|(it|test|describe|Deno\.test)\(.*\{\s*only:\s*true)
  python:
    files: (^|/)(test[^/]*|[^/]*_tests?|conftest|(tests?|testing)/.*)\.py$
    test: (?m)^[ \t]*(?:async )?def (test\w*)\(
    scope: '^\s*((async )?def|class) '
    comment: ^\s*#
    long_string: '"""'
    assertion: \bassert|\.raises\(|\.fail\(
    skip: ^\s*((if .*:\s*)?(pytest\.(skip|xfail)|self\.skipTest)\(|raise (unittest\.)?SkipTest\b|(\w+ = )?pytest\.importorskip\(|[\w.]+\.add_marker\((pytest\.mark\.)?(skip|xfail))
    narrows: ^\s*(__test__ = False|except AssertionError:)|\bmarks=\[?pytest\.mark\.(skip|xfail)\b
    skip_next: ^\s*@((pytest\.)?mark\.(skip|skipif|xfail)|(unittest\.)?(skip|skipIf|skipUnless|expectedFailure))\b
    skip_file: ^(pytestmark\b.*\bmark\.(skip|skipif|xfail)\b|collect_ignore(_glob)? \+?= \[\s*["'])|^    pytest\.mark\.skip(\(.*\))?,?$
    condition: skip[iI]f\b|skipUnless|importorskip|^\s*if |xfail\(\s*(condition\b|[\w.]+\s*(,|$|[^=\w.\s]|==| (and|or|not|in|is) )|not |$)
    focus: ^\s*@pytest\.mark\.only\b
  rust:
    files: \.rs$
    test: (?m)^[ \t]*#\[(?:\w+::)*(?:test|rstest|wasm_bindgen_test)\b(?s:.*?)\bfn (\w+)
    scope: '^\s*(#\[.*\] *)?(pub(\(\w+\))? )?(async )?(fn|mod) '
    comment: ^\s*//
    assertion: \b(assert\w*|panic)!|\.(unwrap|expect)\w*\(
    skip_next: ^\s*(#\[\w+\] *)?#\[(ignore\b|should_panic\b|cfg_attr\(.*,\s*ignore\b|cfg\((any\(\)|false)\))
    narrows: ^\s*#\[cfg\(all\(test,
    condition: cfg_attr|should_panic
  java:
    files: (^|/)(src/(\w*[tT]est\w*|it)/.*|Test\w*|\w*(Tests?|IT|TestCase))\.(java|kt)$
    test: (?m)^[ \t]*(?:@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest)\b(?s:.*?)\b(?:void|fun) (\w+|`.*?`)|public void (test\w+))\s*\(
    scope: \b(void|fun|class) [\w`]
    comment: ^\s*(//|/?\*)
    assertion: \b(assert\w*|verify\w*|fail|then)\s*\(
    skip: ^\s*((Assume|Assumptions)\.)?(assume(True|False|That|NotNull)|abort)\(|^\s*throw new (SkipException|TestAbortedException)
    skip_next: ^\s*(@\w+ +)?@([\w.]+\.)?(Ignore\b|Disabled|Enabled(If|On|For)|Test\(.*\benabled\s*=\s*false)
    condition: \bassume[A-Z]|@([\w.]+\.)?(Disabled|Enabled)(If|On|For|In)
  ruby:
    files: (_(spec|test)|(^|/)test_[^/]*)\.rb$
    test: (?m)^[ \t]*(?:def (test_\w+)|[xf]?(?:it|specify|scenario|example|test|should)[ (]+["'](.*?)["'](?:[ ,)]|$))
    scope: ^\s*(def |class |(RSpec\.)?[xf]?(it|specify|scenario|example|test|should|describe|context|feature)[ (])
    comment: ^\s*#
    assertion: \b(expect|assert\w*|refute\w*|is_expected|must_\w+)\b|\.should\b
    skip: ^\s*(before(\(.*\))? \{ *)?(skip|pending|omit)(\s*\}?$|[ (]\s*["'%]|\(\)| (if|unless) )
    skip_next: ^\s*(RSpec\.)?(x(it|specify|scenario|example|describe|context|feature)\b|(it|specify|scenario|describe|context)\b.*,\s*(:(skip|pending)\b|(skip|pending):\s*[^f\s]))
    condition: '^\s*\w+ (if|unless) |["'')\w] (if|unless) [^"'']*($|[(=~<>] ?["''])|(skip|pending):\s*[^"''\s]'
    focus: ^\s*(RSpec\.)?(f(it|specify|scenario|describe|context)[ (]+["'A-Z]|(it|specify|scenario|describe|context)\b.*,\s*(:focus\b|focus:\s*true))

# Folders whose files are data for tests, or someone else's.
not_tests: (^|/)(testdata|_*fixtures?_*|node_modules|vendor|third_party|__snapshots__)/

# A line that cannot fail, whatever it looks like.
idle_line: (?i)^(\w+\.)?assert\w*!?[ (]*(t, )?(true|1)\b[);]*$|^expect\((true|1)\)\.|^assert .* or True$|^(t\.Logf?|print|console\.log|puts|println!)[ (]

# A statement that ends a test at once.
leaves: ^\s*(if \(?(true|True)\)?:? *\{? *)?return;? *\}?;?\s*(//.*|#.*)?$

# The name in a line that starts a scope.
names:
  defined: '^[^"'']*?\b(?:func(?: \(.*?\))?|def|fn|mod|class|void|fun) (\w+)'
  quoted: '["''`](.*?)["''`](?:[ ,)]|$)'

conditions:
  # A line that makes the more indented lines below it run only sometimes.
  opener: ^\s*(\} *)?(if|else|elif|elsif|unless|case|when|default|except|catch|rescue|select)\b|^\s*\)\s*[:{]\s*$
  # A condition that always holds.
  always: \bif\s*\(?(true|True|1)\b|(skip[iI]f|xfail|skip|fixme|assumeFalse)\((condition=)?(true|True|1)\b|(skipUnless|runIf|assumeTrue)\((false|False|0)\b|(skip|ignore|pending):\s*true\b|cfg_attr\((all\(\)|test|true),
  # A condition on the machine or on the kind of run, which leaves the test running elsewhere.
  platform: (?i)goos|goarch|testing\.short|platform|os\.name|version|windows|win32|darwin|macos|linux|jruby|truffleruby|pypy|ruby_engine|target_|miri|wasm|OnOs|OnJre|ForJre|browserName|importorskip|ImportError|LookPath|which\(|get[eu]*id

commands:
  files: (?i)(^|/)(package\.json|composer\.json|deno\.jsonc?|(gnu)?makefile|[^/]*\.(mk|sh|bash)|justfile|taskfile\.ya?ml|tox\.ini|\.github/(workflows|actions)/.*\.ya?ml|\.gitlab-ci\.yml|\.circleci/.*\.ya?ml|azure-pipelines\.ya?ml|\.travis\.yml)$
  makefiles: (?i)(^|/)((gnu)?makefile|[^/]*\.mk|justfile)$
  # A command that runs tests.
  test: '(^|[\s"''(;&@/]|^\s*-)((go|\$[({]GO[)}]|cargo( \+\S+)?|deno|bun|dotnet|swift|mix|rails|rake|playwright|manage\.py) test\b|(npm|pnpm|yarn|bun)( -\S+)*( run)? (test[\w:-]*|t)(\s|$|")|(make|just|\$\(MAKE\))( -\S+( \S+)??)* (test[\w-]*|check)(\s|$|")|(mvn|mvnw|gradle|gradlew)\b[^|;&]* :?(test|verify|check)(\s|$)|(pytest|py\.test|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|gotestsum|ginkgo|ctest|nextest)(\s|$|[";])|-m unittest\b|node --test\b|cypress run\b)'
  # Commands that only mention a test program.
  mention: ^\s*(#|(- )?name:)|\b(install|add|uninstall|which|command -v|pkill|rm) [^&;|]*(\|\||$)|--version
  # What makes a command line succeed whatever its test command did.
  swallow: \|\|\s*(true\b|/bin/true|:(\s|$|")|exit 0|echo\b[^;&]*$)|;\s*(true|exit 0)\s*("|$)
  # The same where no shell stops at the first failure: in a package script or a recipe.
  goes_on: (;\s*(echo|printf)\b[^$;&]*| &\s*("\s*,?\s*)?)$
  # A last command of a pipe that only passes the output on.
  piped: '[^|]\|\s*(tee|cat|head|tail)\b[^|;&]*$'
  # What keeps the command after it from running.
  bypass: (^\s*|["&;] *)((true|:) *\|\||exit 0 *(;|&&))
  # Options that leave some of the tests out.
  selection: \s(--?(deselect|ignore(-glob)?|skip|run|exclude|testPathIgnorePatterns|testNamePattern|grep)|-k|-DskipTests)([ =]|$)
  # A package script that runs tests, and one that does nothing.
  script: (^|[{,])\s*"test(:[^"]*)?"\s*:\s*"
  idle_script: '"test(:[^"]*)?"\s*:\s*"(true|:|exit 0|echo [^&;|]*((&&|;) *(exit 0|true))?)?"'
  # A key of a workflow's step or job that lets it fail, or keeps it from running.
  tolerate: ^\s*(- )?((continue-on-error|allow_failure|continueOnError):\s*(\$\{\{\s*)?["']?true|if:\s*(\$\{\{\s*)?["']?false\s*(\}\}|["']|$))

# Settings that take tests out or ignore their failure, by the files that hold them.
settings:
  - files: (^|/)pom\.xml$
    line: <(skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>true<
  - files: \.gradle(\.kts)?$
    line: ^\s*(test\.)?ignoreFailures\s*=?\s*true|^\s*test\.enabled\s*=\s*false
  - files: (?i)(^|/)((gnu)?makefile|[^/]*\.mk)$
    line: ^\.IGNORE:\s*($|.*\b(test|check))|^MAKEFLAGS\b.*[ =](-i|--ignore-errors)\b
  - files: (^|/)(pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini)$
    line: ^\s*addopts\b.*(--deselect|-k[ =]?\\?["']not )|^\s*ignore_outcome\s*=\s*[tT]rue

# Settings that may take some tests out.
narrowing:
  - files: (^|/)(pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini)$
    line: ^\s*addopts\b.*--ignore
  - files: (^|/)(jest\.config\.\w+|package\.json)$
    line: \btestPathIgnorePatterns\b
  - files: (^|/)Cargo\.toml$
    line: ^(auto)?tests?\s*=\s*false
