# `jibe build`, and C programs that use what it makes. Takes the compiler and its options too.
source "$(dirname "$0")/common.sh"
compile() { "${compiler[@]}" -std=c11 -Wall -Wextra -Wpedantic -Werror -I. "$@"; }
read -ra compiler <<<"${*:2}"
jibe=$build/jibe kernels=$here/kernels.py

functions=('axpy(f64, const f64[::1], f64[::1])' 'at(f64[:], i64)' 'at_f32 = at(f32[:], i8) -> f64'
    'waves(int)' 'ends(f64[:])' 'turn(c128)' 'square(int)' 'backwards()' 'spoil(int)' 'total(int)'
    'solve(f64[:,:], f64[:])' 'level()')
"$jibe" build "$kernels" "${functions[@]}" -o libfirst.so --target x86-64-v2 --target x86-64-v3
"$jibe" build "$kernels" 'at(f64[:], i64)' 'square(int)' -o second.o --target x86-64-v2
"$jibe" build "$kernels" 'level()' -o 'odd, name.so' --prefix third --target x86-64-v3
prints "libfirst.h libfirst.so odd, name.h odd, name.so second.h second.o" echo $(ls -A)

# A library needs only the C library, and offers only its own names.
ldd libfirst.so | grep -Ev 'linux-vdso|ld-linux|lib(c|m|mvec)\.so' && fail "it needs more"
nm -D --defined-only libfirst.so | grep -v ' first_' && fail "libfirst.so exports more"
nm -g --defined-only second.o | grep -v ' second_' && fail "second.o exports more"
c++ -std=c++17 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -x c++ libfirst.h

# The level is that of the machine, on which glibc can be told to hide a feature.
best=3
grep -qw avx2 /proc/cpuinfo || best=2
cp 'odd, name.h' third.h
libraries=(second.o -L. -lfirst './odd, name.so' -lm '-Wl,-rpath,$ORIGIN')
compile "$here/caller.c" "${libraries[@]}" -o alone
ldd alone | grep -Ei 'llvm|libjibe' && fail "the program needs Jibe or LLVM"
prints "x86-64-v$best" ./alone
prints x86-64-v2 env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 ./alone
compile -DBESIDE_JIBE -I"$root/include" "$here/caller.c" "${libraries[@]}" \
    -L"$build" -ljibe -Wl,-rpath,"$build" -o beside
prints "x86-64-v$best" ./beside

printf 'def one(x): return 1\n' >spelled.py
"$jibe" build spelled.py "one(P(x=i8, y='->'))->u8" -o spelled.o
grep -qF "for (P(x=int8, y='->')) -> uint8" spelled.h || fail "the header spells other types"

mkdir refused
cd refused
refuses 2 "needs FILE, 'KERNEL(TYPE,...)' and -o" "$jibe" build "$kernels" 'level()'
refuses 1 "is not of the form" "$jibe" build "$kernels" level -o x.so
refuses 1 "missing" "$jibe" build "$kernels" 'missing()' -o x.so
refuses 1 "kernels.py:" "$jibe" build "$kernels" 'at(f64, i64)' -o x.so
refuses 1 "ends in .so or .o" "$jibe" build "$kernels" 'level()' -o x.dll
refuses 1 "cannot start with '3d'" "$jibe" build "$kernels" 'level()' -o 3d.so
refuses 1 "two functions called x_level" "$jibe" build "$kernels" 'level()' 'level()' -o x.so
refuses 1 "two functions called x_error_free" "$jibe" build "$kernels" 'error_free=level()' -o x.so
refuses 1 "not an ASCII C name" "$jibe" build "$kernels" 'größe(int)' -o x.so
refuses 1 "hands out a kernel" "$jibe" build "$kernels" 'give_kernel()' -o x.so
refuses 1 "another result type" "$jibe" build "$kernels" 'vague()' -o x.so \
    --target x86-64-v2 --target x86-64-v3
refuses 1 "cannot write no/x.so" "$jibe" build "$kernels" 'level()' -o no/x.so
refuses 1 "which building a library needs" env PATH=/none "$jibe" build "$kernels" 'level()' -o x.so
refuses 1 "cc failed to make x.so" "$jibe" build "$kernels" 't=level()' --prefix size -o x.so
echo mine >x.h
refuses 1 "x.h was not made by Jibe" "$jibe" build "$kernels" 'level()' -o x.so
prints mine cat x.h
prints x.h ls -A
