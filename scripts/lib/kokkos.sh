# shellcheck shell=bash disable=SC2154  # `root`, `build` and `apt_options` belong to the files that source this.
# Chooses the Kokkos to build against: the user's if CMake finds one, else a threaded one in build/deps.

# Builds Kokkos with OpenMP and Serial into $1, from the distribution's source package of Trilinos.
# The distribution's binary package of that Kokkos has no threads.
build_default_kokkos() {
  local prefix=$1 work=$build/deps/work
  command -v apt-get >/dev/null || die "CMake finds no Kokkos; set Kokkos_ROOT to an installation"
  say "CMake finds no Kokkos; downloading the trilinos source package (up to 200 MB), which holds one"
  rm -rf "$work" "$prefix"
  mkdir -p "$work/source"
  private_apt "$work/apt" deb-src || die "no source packages here; set Kokkos_ROOT to an installation"
  (cd "$work" && quietly "$work/download.log" apt-get "${apt_options[@]}" source --download-only --tar-only trilinos)
  tar -xf "$work"/trilinos_*.orig.tar.*z -C "$work/source" --no-same-owner --strip-components=3 \
    --wildcards --no-wildcards-match-slash '*/packages/kokkos'

  say "building Kokkos (OpenMP and Serial) into $prefix"
  # From GCC 13 on, Kokkos 3.4 misses <cstdint>.
  quietly "$work/configure.log" cmake -S "$work/source" -B "$work/build" -G Ninja \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_CXX_FLAGS="-include cstdint" \
    -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON
  quietly "$work/build.log" cmake --build "$work/build" --target install --parallel "$(nproc)"
  touch "$prefix/complete"
  rm -rf "$work"
}

# Sets `kokkos_dir` to the folder of KokkosConfig.cmake.
choose_kokkos() {
  local probe=$build/deps/probe prefix=$build/deps/kokkos
  rm -rf "$probe"
  quietly "$probe/log" cmake -S "$root/scripts/probe" -B "$probe" -G Ninja
  kokkos_dir=$(sed -n 's/^Kokkos_DIR:[A-Z]*=//p' "$probe/CMakeCache.txt")
  rm -rf "$probe"
  if [[ $kokkos_dir == *NOTFOUND ]]; then
    [[ -z ${Kokkos_ROOT:-} ]] || die "Kokkos_ROOT is $Kokkos_ROOT, but CMake finds no Kokkos there"
    [[ -e $prefix/complete ]] || build_default_kokkos "$prefix"
    kokkos_dir=$prefix/lib/cmake/Kokkos
  fi
  say "using the Kokkos in $kokkos_dir"
}
