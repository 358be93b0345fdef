# Installs Jibe, moves the installed tree, and uses it from CMake, pkg-config and C++.
source "$(dirname "$0")/common.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first prefix
prefix=$scratch/prefix
libdir=$(dirname "$(find "$prefix" -name libjibe.so)")
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$libdir/pkgconfig

grep -rIlF -e "$root/" -e "$build/" -e "$scratch" prefix && fail "those files name a fixed path"
readelf -d prefix/bin/jibe "$libdir"/*.so >dynamic
grep -F -e "$root" -e "$build" dynamic && fail "a binary looks in the checkout"
grep -qF 'soname: [libjibe.so.0]' dynamic || fail "the soname has no version"

cp "$root/examples/retarget.py" .
prints 62953 env LD_DEBUG=files LD_DEBUG_OUTPUT=loaded \
    jibe run retarget.py foo 123 --target custom_cpu
grep -q "$prefix/.*jibe_target_custom_cpu.so" loaded.* || fail "custom_cpu came from elsewhere"
grep -q "$prefix/.*jibe_llvm.so" loaded.* || fail "LLVM came from elsewhere"
grep -F -e "$root/" -e "$build/" loaded.* && fail "those came from the checkout"
jibe build retarget.py 'foo(int)' -o libfoo.so
[[ -s libfoo.so && -s libfoo.h ]] || fail "jibe build made nothing"

mkdir outside
cp "$here/client.c" outside/demo.c
cat >outside/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(Outside C)
find_package(Jibe REQUIRED)
add_executable(demo demo.c)
target_link_libraries(demo PRIVATE Jibe::jibe)
jibe_add_plugin(my_plugin my_plugin.c)
END
cp "$root/tests/cli/plugin.c" outside/my_plugin.c
cmake -S outside -B outside/build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build outside/build >/dev/null
prints 2.25 outside/build/demo
prints 2.5 jibe run --load outside/build/my_plugin.so loaded::halve 5.0

read -ra includes < <(pkg-config --cflags jibe)
read -ra libraries < <(pkg-config --libs jibe)
strict=(-Wall -Wextra -Wpedantic -Werror "${includes[@]}")
c++ -std=c++17 "${strict[@]}" -x c++ outside/demo.c "${libraries[@]}" -Wl,-rpath,"$libdir" -o demo
prints 2.25 ./demo
for header in prefix/include/jibe/*.h; do
    cc -std=c11 "${strict[@]}" -fsyntax-only -include "$header" -x c - <<<'int alone;'
done

# The man page is well formed, and has every command and option of the usage.
prints "" sh -c 'groff -man -ww -z prefix/share/man/man1/jibe.1 2>&1'
groff -man -Tascii -P-cbou prefix/share/man/man1/jibe.1 >page
for word in $(jibe --help | grep -oP -- '^  \K[a-z]+|--[a-z-]+'); do
    grep -qE -- "^ {7}(-.*, )?$word\b" page || fail "the man page lacks $word"
done

# Only a Debian system can work out the package's dependencies.
command -v dpkg >/dev/null || exit 0
cpack --config "$build/CPackConfig.cmake" -B package >/dev/null
depends=$(dpkg-deb --field package/jibe_*.deb Depends)
for package in libc6 libstdc++6 libzstd1 libutf8proc libtommath libopenblas0 liblapacke; do
    [[ $depends == *$package* ]] || fail "$package is not in: $depends"
done
[[ $depends != *llvm* ]] || fail "the package needs the system's LLVM"
printf 'Source: jibe\nBuild-Depends: %s\n' "$depends" >control
dpkg-checkbuilddeps -I control
dpkg-deb --extract package/jibe_*.deb unpacked
prints 62953 unpacked/usr/bin/jibe run retarget.py foo 123 --target custom_cpu
