/* Loading, importing, replacing and freeing modules, and what a host controls in them. */
#include "tests/dispatch/helpers.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static jibe_error *try_load(const char *source, jibe_module_options options, jibe_module **module) {
    return jibe_module_from_text(source, strlen(source), &options, module);
}

static jibe_module *load_with(const char *source, jibe_module_options options) {
    jibe_module *module;
    ASSERT_OK(try_load(source, options, &module));
    return module;
}

static jibe_module *load_file(const char *name, const char *path) {
    jibe_module *module;
    ASSERT_OK(jibe_module_from_file(path, &(jibe_module_options){.name = name}, &module));
    return module;
}

static int64_t call_in(jibe_module *module, const char *name, int64_t argument) {
    return call_op(op_in(module, name), ARGS(jibe_int(argument)));
}

static size_t count_ops(void) {
    jibe_value names;
    ASSERT_OK(jibe_list_ops(NULL, &names));
    size_t count = names.count;
    jibe_value_release(&names);
    return count;
}

TEST(an_unnamed_module_registers_nothing) {
    scratch_file("helper.py", "def g(x): return x + 1\n");
    size_t before = count_ops();
    jibe_module *module = load_file(
        NULL, scratch_file("main.py", "from helper import g\ndef f(x): return 2 * g(x)\nh = f\n"));
    ck_assert_int_eq(call_in(module, "f", 1), 4);
    ck_assert_ptr_eq(op_in(module, "h"), op_in(module, "f"));
    ck_assert_str_eq(jibe_op_name(op_in(module, "f")), "f");
    ck_assert_uint_eq(count_ops(), before);
    jibe_op *op;
    ASSERT_ERROR(jibe_module_find(module, "absent", &op), JIBE_ERROR_LOOKUP,
                 "no kernel named 'absent'");
    jibe_module_free(module);
}

TEST(a_later_def_hides_an_earlier_one) {
    jibe_module *module = load(
        "m",
        "def f(x): return 1\nold = f\ndef f(x): return 2\ndef g(x): return 10 * old(x) + f(x)\n");
    ck_assert_int_eq(call("m::g", 0), 12);
    ASSERT_LIST(jibe_module_list(module, &list), "('f', 'g')");
}

TEST(a_duplicate_name_is_an_error_unless_replacement_is_asked_for) {
    jibe_module *first = load("m", "K = 1\ndef f(x): return 1\ndef gone(x): return 0\n"), *second;
    load("user", "import m\ndef g(x): return m.f(x) + 10 * m.K\n");
    ck_assert_int_eq(call("user::g", 0), 11);
    ASSERT_ERROR(jibe_module_from_source("m", "", &second), JIBE_ERROR_IMPORT, "already loaded");

    const jibe_module_options replace = {.name = "m", .replace = true};
    ASSERT_ERROR(try_load("import jibe\ndef f(x): return 3\n@jibe.overload(f, target='typo')\ndef "
                          "g(x): return 4\n",
                          replace, &second),
                 JIBE_ERROR_TARGET, "m:4:");
    ck_assert_int_eq(call("user::g", 0), 11);

    load_with("K = 2\ndef f(x): return 2\n", replace);
    ck_assert_int_eq(call("user::g", 0), 22);
    ck_assert(!jibe_op_is_registered("m::gone"));
    jibe_module_free(first);
    ck_assert_int_eq(call("user::g", 0), 22);
}

TEST(freeing_a_module_frees_its_code) {
    jibe_module *module = load("m", "def f(x): return x\n");
    call("m::f", 1);
    jibe_module_free(module);
    ck_assert_uint_eq(count_signatures(op_named("m::f")), 0);
    ASSERT_ERROR(try_call("m::f", 1), JIBE_ERROR_NOT_IMPLEMENTED, "m::f");
}

TEST(files_import_each_other_in_a_cycle_and_go_together) {
    scratch_file("odd.py",
                 "import even as e\ndef is_odd(n): return 0 if n == 0 else e.is_even(n - 1)\n");
    const char *even = scratch_file(
        "even.py",
        "from odd import is_odd\ndef is_even(n): return 1 if n == 0 else is_odd(n - 1)\n");
    jibe_module *module = load_file("main", even);
    ck_assert_int_eq(call("main::is_even", 10), 1);
    ck_assert_int_eq(call("odd::is_odd", 10), 0);
    ck_assert(!jibe_op_is_registered("even::is_even"));
    jibe_module_free(module);
    ck_assert(!jibe_op_is_registered("odd::is_odd"));
    ck_assert(!jibe_op_is_registered("main::is_even"));
}

TEST(an_import_is_shared_brings_its_overloads_and_stays_while_imported) {
    const char *base = scratch_file("base.py", "def pick(x): return 1\n");
    scratch_file(
        "tuned.py",
        "import base, jibe\n@jibe.overload(base.pick, target='cpu')\ndef _(x): return 2\n");
    jibe_module *held = load_file("base", base);
    jibe_module *plain = load_file(
        "plain", scratch_file("plain.py", "from base import pick\ndef f(x): return pick(x)\n"));
    ck_assert_int_eq(call("plain::f", 0), 1);
    jibe_module *tuning = load_file("tuning", scratch_file("tuning.py", "import tuned\n"));
    ck_assert_int_eq(call("plain::f", 0), 2);
    jibe_module_free(tuning);
    jibe_module_free(held);
    ck_assert_int_eq(call("plain::f", 0), 1);
    jibe_module_free(plain);
    ck_assert(!jibe_op_is_registered("base::pick"));
}

TEST(packages_are_directories) {
    ck_assert_int_eq(mkdir(scratch_path("plain"), 0700), 0);
    ck_assert_int_eq(mkdir(scratch_path("package"), 0700), 0);
    scratch_file("plain/inner.py", "def f(x): return 1\n");
    scratch_file("package/__init__.py", "from package import inner\nK = 100\n");
    scratch_file("package/inner.py", "def f(x): return 10\n");
    load_file("m",
              scratch_file(
                  "main.py",
                  "import plain.inner\nimport package\nfrom package.inner import f\n"
                  "def g(x): return plain.inner.f(x) + package.inner.f(x) + package.K + f(x)\n"));
    ck_assert_int_eq(call("m::g", 0), 121);
}

TEST(a_missing_import_matters_only_when_used) {
    scratch_file("helper.py", "");
    load_file(
        "m", scratch_file(
                 "main.py",
                 "import matplotlib.pyplot as plt\nfrom helper import absent\n"
                 "def f(x): return x\ndef g(x): return plt.plot(x)\ndef h(x): return absent(x)\n"));
    ck_assert_int_eq(call("m::f", 3), 3);
    ASSERT_ERROR(try_call("m::g", 3), JIBE_ERROR_IMPORT, "cannot import 'matplotlib.pyplot'");
    ASSERT_ERROR(try_call("m::h", 3), JIBE_ERROR_IMPORT, "module 'helper' has no 'absent'");
}

TEST(a_failed_load_leaves_nothing) {
    jibe_module *module;
    const jibe_module_options named = {.name = "m"};
    scratch_file("good.py", "def f(x): return x\n");
    scratch_file("bad.py", "def f(:\n");
    ASSERT_ERROR(
        jibe_module_from_file(scratch_file("main.py", "import good, bad\ndef f(x): return x\n"),
                              &named, &module),
        JIBE_ERROR_SYNTAX, "bad.py:1:");
    ck_assert(!jibe_op_is_registered("m::f") && !jibe_op_is_registered("good::f"));
    ASSERT_ERROR(jibe_module_from_file(scratch_path("absent.py"), &named, &module), JIBE_ERROR_IO,
                 "absent.py");
    ASSERT_ERROR(jibe_module_from_file(scratch_path(""), &named, &module), JIBE_ERROR_IO,
                 "directory");
    ASSERT_ERROR(jibe_module_from_source("std", "", &module), JIBE_ERROR_VALUE,
                 "cannot name a module");
    ASSERT_ERROR(jibe_module_from_source("m", NULL, &module), JIBE_ERROR_VALUE, "source is NULL");

    scratch_file("left.py", "from right import x\n");
    scratch_file("right.py", "from third import x\n");
    scratch_file("third.py", "from right import x\n");
    ASSERT_ERROR(jibe_module_from_file(scratch_path("left.py"), &named, &module), JIBE_ERROR_IMPORT,
                 "in terms of itself");
}

TEST(a_string_reads_no_file_and_keeps_its_checks_unless_allowed) {
    const char *importing = "from helper import g\ndef f(x): return g(x)\n";
    const char *unchecked = "import jibe\n@jibe.jit(boundscheck=False)\ndef f(a): return a[9]\n";
    const char *on_fast = "import jibe\n@jibe.jit(target='fast')\ndef f(x): return x\n";
    const char *overloading = "import jibe\n@jibe.overload(jibe.ops.other.f)\ndef f(x): return x\n";
    scratch_file("helper.py", "def g(x): return 7\n");
    jibe_module *module;
    ASSERT_OK(jibe_module_from_source("closed", importing, &module));
    ASSERT_OK(jibe_module_from_source("fixed", on_fast, &module));
    ASSERT_ERROR(try_call("closed::f", 0), JIBE_ERROR_IMPORT, "helper");
    ASSERT_ERROR(try_call("fixed::f", 0), JIBE_ERROR_TARGET, "not trusted");
    ASSERT_ERROR(jibe_module_from_source(NULL, unchecked, &module), JIBE_ERROR_VALUE,
                 "not trusted");
    ASSERT_ERROR(jibe_module_from_source(NULL, overloading, &module), JIBE_ERROR_IMPORT,
                 "not trusted");

    const jibe_module_options open = {.trusted = true, .import_path = scratch_path("")};
    ck_assert_int_eq(call_in(load_with(importing, open), "f", 0), 7);
    ck_assert_int_eq(call_in(load_with(on_fast, open), "f", 5), 5);
    load_with(unchecked, open);
    load_with(overloading, open);
    ck_assert_int_eq(call("other::f", 6), 6);
}

TEST(a_string_uses_only_the_namespaces_that_it_is_handed) {
    static const char source[] = "import rates, jibe\n"
                                 "def imported(x): return rates.f(x)\n"
                                 "def named(x): return jibe.ops.rates.f(x)\n"
                                 "def hidden(x): return rates._g(x)\n"
                                 "def hidden_by_name(x): return jibe.ops.rates._g(x)\n";
    load("rates", "def _g(x): return 2 * x\ndef f(x): return _g(x)\n");
    load_with(source, (jibe_module_options){.name = "open", .namespaces = "other:rates"});
    load_with(source, (jibe_module_options){.name = "closed", .namespaces = "rate:rates2"});
    ck_assert_int_eq(call("open::imported", 2) + call("open::named", 3), 10);
    ASSERT_ERROR(try_call("open::hidden", 0), JIBE_ERROR_IMPORT, "has no '_g'");
    ASSERT_ERROR(try_call("open::hidden_by_name", 0), JIBE_ERROR_IMPORT, "not trusted");
    ASSERT_ERROR(try_call("closed::imported", 0), JIBE_ERROR_IMPORT, "its host hands");
    ASSERT_ERROR(try_call("closed::named", 0), JIBE_ERROR_IMPORT, "not trusted");
}

static jibe_error *resolve_import(void *context, const char *module, jibe_value *source) {
    (void)context;
    jibe_value text = jibe_string("def rate(x): return 3 * x\n");
    if (strcmp(module, "forbidden") == 0) {
        return jibe_error_new(JIBE_ERROR_IMPORT, "not for you");
    }
    return strcmp(module, "rates") == 0 ? jibe_value_copy(&text, source) : NULL;
}

TEST(the_host_gives_imports_constants_and_functions) {
    static constant for_int = {.value = 100}, for_float = {.value = 2000};
    const jibe_named_constant constants[] = {{"BASE", jibe_int(10000)}};
    const jibe_named_native natives[] = {{"lookup", native_giving("int", &for_int)},
                                         {"lookup", native_giving("f64", &for_float)}};
    jibe_module_options options = {.constants = constants,
                                   .constant_count = 1,
                                   .natives = natives,
                                   .native_count = 2,
                                   .resolve_import = resolve_import};
    jibe_module *module;
    ASSERT_ERROR(try_load("import forbidden\n", options, &module), JIBE_ERROR_IMPORT,
                 "not for you");
    ck_assert_int_eq(for_int.releases, 0);
    module = load_with(
        "import rates\ndef f(x): return BASE + lookup(x) + lookup(0.5) + rates.rate(x)\n", options);
    ck_assert_int_eq(call_in(module, "f", 2), 12106);
    jibe_module_free(module);
    ck_assert_int_eq(for_int.releases, 1);
    ck_assert_int_eq(for_float.releases, 1);
}

TEST(a_module_s_memory_limit_stops_a_call) {
    jibe_module *module = load_with("import numpy as np\ndef f(n):\n    return np.zeros(n)\n",
                                    (jibe_module_options){.memory_limit = 1 << 16});
    jibe_value result;
    ASSERT_ERROR(jibe_call(op_in(module, "f"), ARGS(jibe_int(1 << 16)), &result), JIBE_ERROR_MEMORY,
                 "limit");
    ASSERT_OK(jibe_call(op_in(module, "f"), ARGS(jibe_int(100)), &result));
    jibe_value_release(&result);
}

TEST(diagnostics_name_the_host_s_file_and_line) {
    load_with("def f(x):\n    return 1 // x\n",
              (jibe_module_options){.name = "m", .file = "cell.py", .first_line = 40});
    ASSERT_ERROR(try_call("m::f", 0), JIBE_ERROR_ZERO_DIVISION, "cell.py:41:");
}

typedef struct globals {
    int64_t scale;
    jibe_op *callee;
    jibe_module *to_change; /* while it is being compiled */
    int releases;
} globals;

static jibe_error *look_up(void *context, const char *name, jibe_symbol *symbol) {
    globals *host = context;
    if (strcmp(name, "config") == 0) {
        symbol->kind = JIBE_SYMBOL_NAMESPACE;
    } else if (strcmp(name, "config.scale") == 0) {
        *symbol = (jibe_symbol){JIBE_SYMBOL_VALUE, jibe_int(host->scale)};
        if (host->to_change) {
            host->scale++;
            jibe_module_invalidate(host->to_change);
            host->to_change = NULL;
        }
    } else if (strcmp(name, "callee") == 0) {
        *symbol = (jibe_symbol){JIBE_SYMBOL_VALUE, jibe_op_value(host->callee)};
    } else if (strcmp(name, "maths") == 0) {
        symbol->kind = JIBE_SYMBOL_LIBRARY;
        return jibe_value_copy(&(jibe_value){.kind = JIBE_STRING, .as.string = "math"},
                               &symbol->value);
    } else if (strcmp(name, "broken") == 0) {
        symbol->kind = JIBE_SYMBOL_LIBRARY;
    }
    return NULL;
}

static void release_globals(void *context) {
    ((globals *)context)->releases++;
}

static jibe_module_options looking_up(globals *host) {
    return (jibe_module_options){.look_up = look_up, .context = host, .release = release_globals};
}

TEST(changed_host_bindings_recompile_callers_too) {
    static globals host = {.scale = 2};
    jibe_module *inner =
        load_with("def f(x): return config.scale * abs(maths.floor(x))\n", looking_up(&host));
    host.callee = op_in(inner, "f");
    jibe_module *outer =
        load_with("def g(x): return callee(x) + 1\ndef h(x): return broken\n", looking_up(&host));
    ck_assert_int_eq(call_in(outer, "g", 10), 21);
    host.scale = 3;
    ck_assert_int_eq(call_in(outer, "g", 10), 21);
    jibe_module_invalidate(inner);
    ck_assert_int_eq(call_in(outer, "g", 10), 31);

    jibe_module_invalidate(inner);
    host.to_change = inner;
    ck_assert_int_eq(call_in(outer, "g", 10), 41);

    jibe_value result;
    ASSERT_ERROR(jibe_call(op_in(outer, "h"), ARGS(jibe_int(0)), &result), JIBE_ERROR_VALUE,
                 "malformed");
    jibe_module_free(inner);
    ck_assert_uint_eq(count_signatures(op_in(outer, "g")), 0);
    jibe_module_free(outer);
    ck_assert_int_eq(host.releases, 2);
}

TEST_EACH(look_up_comes_after_the_source_unless_asked_first, 2) {
    static globals host;
    host.callee = op_in(load(NULL, "def f(x): return 1\n"), "f");
    jibe_module_options options = looking_up(&host);
    options.look_up_first = row;
    ck_assert_int_eq(
        call_in(load_with("def callee(x): return 0\ndef g(x): return callee(x)\n", options), "g",
                0),
        row);
}

TEST(code_keyed_on_a_freed_kernel_is_dropped) {
    load("m", "def apply(f): return f()\n");
    for (int i = 0; i < 20; i++) {
        char source[64];
        snprintf(source, sizeof source, "def f(): return %d\n", i);
        jibe_module *module = load(NULL, source);
        ck_assert_int_eq(call_op(op_named("m::apply"), ARGS(jibe_op_value(op_in(module, "f")))), i);
        jibe_module_free(module);
    }
    ck_assert_uint_eq(count_signatures(op_named("m::apply")), 0);
}

static jibe_error *give_library(void *context, const char *module, jibe_value *source) {
    (void)context;
    jibe_value text = jibe_string("import shared, other\ndef g(x): return shared.f(x)\n");
    return strcmp(module, "shared") != 0 ? jibe_value_copy(&text, source) : NULL;
}

TEST(a_cycle_stays_while_anything_outside_it_imports_a_member) {
    static const char source[] = "import library\ndef f(x): return library.g(x)\n";
    jibe_module *shared = load("shared", "def f(x): return x + 1\n"), *users[2];
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        ASSERT_OK(jibe_module_from_text(source, sizeof source - 1,
                                        &(jibe_module_options){.name = i ? NULL : "first",
                                                               .resolve_import = give_library,
                                                               .namespaces = "shared"},
                                        &users[i]));
    }
    jibe_module *outer = load(NULL, "import first\ndef f(x): return first.f(x)\n");
    jibe_module_free(shared);
    jibe_module_free(users[0]);
    ck_assert_int_eq(call_op(op_in(outer, "f"), ARGS(jibe_int(1))), 2);
    jibe_module_free(outer);
    ck_assert(!jibe_op_is_registered("first::f"));
    ck_assert_int_eq(call_op(op_in(users[1], "f"), ARGS(jibe_int(2))), 3);
    jibe_module_free(users[1]);
    ck_assert(!jibe_op_is_registered("shared::f"));
}

TEST(a_constant_list_picks_rows_and_a_constant_tuple_one_element) {
    jibe_value indices[] = {jibe_int(1), jibe_int(0)};
    const jibe_named_constant constants[] = {{"ROWS", jibe_list(indices, 2)},
                                             {"PLACE", jibe_tuple(indices, 2)}};
    const char source[] = "def pick(a): return a[ROWS], a[PLACE]";
    jibe_module *module;
    ASSERT_OK(jibe_module_from_text(
        source, strlen(source), &(jibe_module_options){.constants = constants, .constant_count = 2},
        &module));
    jibe_array matrix;
    ASSERT_OK(
        jibe_array_init(&matrix, (int64_t[]){1, 2, 3, 4}, JIBE_I64, 2, (int64_t[]){2, 2}, NULL, 0));
    jibe_op *pick = op_in(module, "pick");
    ASSERT_LIST(jibe_call(pick, ARGS(jibe_array_value(&matrix)), &list), "([[3, 4], [1, 2]], 3)");
    ASSERT_VALUE(&constants[0].value, "[1, 0]");
    jibe_value result;
    ASSERT_ERROR(jibe_call(pick, &constants[0].value, 1, &result), JIBE_ERROR_TYPING, "a list");
    jibe_module_free(module);
}
