# shellcheck shell=bash
# What scripts/demo and scripts/test share. They source it from the repository's root.

# shellcheck disable=SC2034 # The scripts that source this file use it.
build_packages=(
  gcc g++ libc6-dev cmake ninja-build pkg-config
  clang-22 libclang-22-dev libclang-cpp22-dev llvm-22-dev
  mpich libmpich-dev ocl-icd-opencl-dev pocl-opencl-icd libjansson-dev libsqlite3-dev libcmocka-dev
  libmicrohttpd-dev libssl-dev
)

# Debian 12 has Clang 22 only in its security suite, which debootstrap leaves out. A mirror keeps that
# beside its main archive. The arguments are the command that runs another as root.
# shellcheck disable=SC2016 # apt expands $(REPO_URI).
add_security_suite() {
  local list=/etc/apt/sources.list.d/bookworm-security.list mirrors
  mapfile -t mirrors < <(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Codename: bookworm')
  if [[ -n $(apt-cache madison clang-22) || -e $list ]] || ((${#mirrors[@]} == 0)); then
    return
  fi
  echo "Clang 22 is in Debian's security suite. Adding this line in $list:"
  echo "deb ${mirrors[0]%/}-security bookworm-security main" | "$@" tee "$list"
  "$@" apt-get update -qq --error-on=any && return
  "$@" rm "$list"
  echo "That mirror lacks the suite. Add bookworm-security to apt's sources, and try again." >&2
  return 1
}

# Installs those of the given packages that are missing.
install_packages() {
  local missing=() as_root=() package
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Assuming that you have the equivalents of: $*"
    return
  fi
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  add_security_suite "${as_root[@]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Configures the directory $1, with any further settings. One that is configured already keeps its generator.
configure() {
  local generator=(-G Ninja)
  [[ ! -f $1/CMakeCache.txt ]] || generator=()
  cmake -S . -B "$1" "${generator[@]}" --log-level=WARNING "${@:2}"
}

# A job a core, not Ninja's default of two more: a file with Clang's headers takes a gigabyte.
compile() {
  cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}
