# The SQLite extension of examples/sqlite, in the real sqlite3 program.
source "$(dirname "$0")/common.sh"

sql() {
    sqlite3 -init /dev/null -batch -bail :memory: ".load '$build/jibe_sqlite'" "$@"
}

# with SOURCE STATEMENT...
with() {
    sql '.output /dev/null' "SELECT jibe_define('$1')" .output "${@:2}"
}

prints '6|5.0|NULL|-8' with 'def twice(x): return 2 * x' \
    'SELECT twice(3), twice(2.5), quote(twice(NULL)), TWICE(-4)'
prints 0 with $'import math\ndef length(x, y): return math.sqrt(x * x + y * y)' \
    'SELECT count(*) FROM generate_series(1, 1000)
     WHERE length(value, 0.5) != sqrt(value * value + 0.25)'
prints '258|0|255' with $'def sum8(b): return b.sum()\ndef last(b): return b[-1]' \
    "SELECT sum8(x'0102ff'), sum8(x''), last(x'00ff')"
prints "1|NULL|'é'" with $'def yes(): return True\ndef no(): return None\ndef word(): return "é"' \
    'SELECT yes(), quote(no()), quote(word())'

# A new definition replaces the old, and leaves the rest of the old source working.
prints $'1\n10|2' with $'def f(): return 1\ndef g(): return f() + 1' \
    "SELECT jibe_define('def f(): return 10')" 'SELECT f(), g()'
prints 1 with 'def f(): return 1' ".load '$build/jibe_sqlite'" 'SELECT f()'

refuses 1 '<sql>:1:' with 'def f(:'
refuses 1 'takes source text' sql 'SELECT jibe_define(NULL)'
refuses 1 'SQLite has a function of that name' with 'def max(x): return x'
refuses 1 'ZeroDivisionError' with 'def f(x): return 1 // x' 'SELECT f(0)'
refuses 1 'IndexError' with 'def f(b): return b[2]' "SELECT f(x'0102')"
refuses 1 'read-only' with 'def f(b): b[0] = 1' "SELECT f(x'0102')"
refuses 1 'not text' with 'def f(x): return x' "SELECT f('a')"
refuses 1 'SQL takes a real number' with 'def f(x): return x, x' 'SELECT f(1)'
refuses 1 'at most 32' with 'def f(*xs): return 1' "SELECT f($(seq -s, 33))"
refuses 1 'memory limit' with $'import numpy as np\ndef f(n): return np.zeros(n)' \
    'SELECT f(100000000)'
refuses 1 'unsafe use' sql "CREATE VIEW v AS SELECT jibe_define('')" 'SELECT * FROM v'
