/* Kernels as SQL functions, through examples/sqlite, beside the same computation in SQL. */
#include "harness.h"

#include <math.h>
#include <sqlite3.h>

static const char setup[] =
    "CREATE TABLE points AS WITH RECURSIVE rows(n) AS"
    "  (SELECT 1 UNION ALL SELECT n + 1 FROM rows WHERE n < 200000)"
    "  SELECT n, n % 1000 / 1000.0 AS x, n % 777 / 777.0 AS y FROM rows;"
    "SELECT jibe_define('\n"
    "from math import asin, cos, sin, sqrt\n"
    "def product(x, y): return x * y\n"
    "def cubic(x, y): return ((2 * x - 3 * y) * x + 5 * y * y) * x - 7 * y / (1 + x * x)\n"
    "def arc(x, y): return 2 * asin(sqrt(sin(x / 2) ** 2 + cos(x) * sin(y / 2) ** 2))\n"
    "def collatz(n):\n"
    "    steps = 0\n"
    "    while n > 1:\n"
    "        n = 3 * n + 1 if n % 2 else n // 2\n"
    "        steps += 1\n"
    "    return steps\n')";

static const struct {
    const char *label, *kernel, *plain;
} cases[] = {
    {"x * y, 200,000 rows", "SELECT sum(product(x, y)) FROM points",
     "SELECT sum(x * y) FROM points"},
    {"a cubic, 200,000 rows", "SELECT sum(cubic(x, y)) FROM points",
     "SELECT sum(((2 * x - 3 * y) * x + 5 * y * y) * x - 7 * y / (1 + x * x)) FROM points"},
    {"a great-circle arc, 200,000 rows", "SELECT sum(arc(x, y)) FROM points",
     "SELECT sum(2 * asin(sqrt(pow(sin(x / 2), 2) + cos(x) * pow(sin(y / 2), 2)))) FROM points"},
    {"Collatz steps, 2,000 rows", "SELECT sum(collatz(n)) FROM points WHERE rowid <= 2000",
     "WITH RECURSIVE walk(n) AS (SELECT n FROM points WHERE rowid <= 2000 UNION ALL"
     "  SELECT iif(n % 2, 3 * n + 1, n / 2) FROM walk WHERE n > 1)"
     "  SELECT count(*) FROM walk WHERE n > 1"},
};

static sqlite3 *database;

static double answer(const char *query) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database, query, -1, &statement, NULL) != SQLITE_OK ||
        sqlite3_step(statement) != SQLITE_ROW) {
        fail("%s: %s", query, sqlite3_errmsg(database));
    }
    double number = sqlite3_column_double(statement, 0);
    sqlite3_finalize(statement);
    return number;
}

static void run_query(const void *query, long repeats) {
    for (long i = 0; i < repeats; i++) {
        (void)answer(query);
    }
}

void section_sqlite(void) {
    char *message = NULL;
    if (sqlite3_open(":memory:", &database) != SQLITE_OK ||
        sqlite3_enable_load_extension(database, true) != SQLITE_OK ||
        sqlite3_load_extension(database, BUILD_DIR "/jibe_sqlite", NULL, &message) != SQLITE_OK ||
        sqlite3_exec(database, setup, NULL, NULL, &message) != SQLITE_OK) {
        fail("SQLite: %s", message ? message : sqlite3_errmsg(database));
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double ours = answer(cases[i].kernel), theirs = answer(cases[i].plain);
        if (!(fabs(ours - theirs) <= 1e-9 * fabs(theirs))) {
            fail("%s: the kernel gives %.17g, and SQL %.17g", cases[i].label, ours, theirs);
        }
        timing turns[] = {{run_query, .context = cases[i].kernel},
                          {run_query, .context = cases[i].plain}};
        time_in_turns(turns, COUNT_OF(turns));
        report_time(formatted("%s, as a kernel", cases[i].label), turns[0].seconds);
        report_figure("  in SQL / as a kernel", turns[1].seconds / turns[0].seconds, "x");
    }
    sqlite3_close(database);
}
