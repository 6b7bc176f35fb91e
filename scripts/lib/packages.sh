# shellcheck shell=bash
# Gets Debian and Ubuntu packages from the mirror that the machine already uses.
# Everything here reports on standard error, which leaves standard output to the program that runs next.

say() { printf 'tercet: %s\n' "$*" >&2; }
die() {
  say "$*"
  exit 2
}

# quietly LOG COMMAND...: runs COMMAND with its output in LOG, and shows the end of LOG if it fails.
quietly() {
  local log=$1
  shift
  mkdir -p "$(dirname "$log")"
  "$@" </dev/null >"$log" 2>&1 && return
  tail -n 40 "$log" >&2
  say "the step failed; its whole output is in $log"
  return 1
}

# install_packages PACKAGE[:COMMAND]...: installs each PACKAGE that is missing.
# One whose COMMAND is on the PATH counts as present, wherever it came from.
install_packages() {
  local entry missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian or Ubuntu, so nothing is installed; the build needs ${*%%:*}"
    return
  fi
  for entry in "$@"; do
    [[ $entry == *:* ]] && command -v "${entry#*:}" >/dev/null && continue
    [[ $(dpkg-query -W -f '${db:Status-Status}' "${entry%%:*}" 2>/dev/null) == installed* ]] ||
      missing+=("${entry%%:*}")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "without root or sudo, have these installed first: ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing with apt-get: ${missing[*]}"
  # One broken third-party source fails the update but seldom the installation.
  "${as_root[@]}" apt-get update -qq </dev/null >&2 || say "apt-get update failed; trying the lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
    die "could not install ${missing[*]}"
}

# Prints "MIRROR SUITE ORIGIN" for the archive that the machine's own release comes from.
system_archive() {
  local codename
  codename=$(sed -n 's/^\(UBUNTU\|VERSION\)_CODENAME=//p' /etc/os-release | tr -d '"' | tail -n 1)
  # shellcheck disable=SC2016  # The $(FIELD) forms are apt's.
  apt-get "$@" indextargets --format '$(REPO_URI)|$(RELEASE)|$(CODENAME)|$(LABEL)' |
    awk -F'|' -v codename="$codename" '
      !found && $3 == codename && $2 !~ /-/ && $4 ~ /^(Debian|Ubuntu)$/ { print $1, $2, $4; found = 1 }'
}

# private_apt FOLDER TYPE [SUITE]: fills the array `apt_options` so that apt-get sees only the TYPE (deb or
# deb-src) index of SUITE on the machine's mirror, and keeps its state in FOLDER. The machine's proxy and
# credentials still apply, nothing under /etc changes, and no privilege is needed.
private_apt() {
  local folder=$1 type=$2 mirror suite origin components=main keyring
  mkdir -p "$folder/lists/partial" "$folder/cache/archives/partial"
  apt_options=(-o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/cache"
    -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true -o Acquire::Retries=3)

  read -r mirror suite origin <<<"$(system_archive)"
  if [[ -z $mirror ]]; then # Container images come without package lists.
    apt-get "${apt_options[@]}" update -qq </dev/null >&2 || true
    read -r mirror suite origin <<<"$(system_archive "${apt_options[@]}")"
  fi
  if [[ -z $mirror ]]; then
    say "apt knows no Debian or Ubuntu mirror"
    return 1
  fi
  [[ $origin == Ubuntu ]] && components="main universe"
  keyring=/usr/share/keyrings/${origin,}-archive-keyring.gpg

  echo "$type [signed-by=$keyring] $mirror ${3:-$suite} $components" >"$folder/sources.list"
  apt_options+=(-o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null)
  quietly "$folder/update.log" apt-get "${apt_options[@]}" -o APT::Update::Error-Mode=any update
}
