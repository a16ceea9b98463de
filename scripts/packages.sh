# Defines the functions with which the other scripts install missing packages. Those scripts source
# this file.
# shellcheck shell=bash

BUILD_PACKAGES=(build-essential)
GPU_PACKAGES=(libvulkan1 mesa-vulkan-drivers)
# winit loads these at run time, for X11 and for Wayland.
WINDOW_PACKAGES=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0)

# Installs those of the named Debian packages that are missing, and says so first.
need_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu; make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    # Standard input and output belong to the program that runs next.
    {
        # Two scripts may run at once, and apt-get fails unless it is alone.
        flock 9
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
    } </dev/null >&2 9<scripts/packages.sh
}

# Installs Python packages into an environment under target/, and puts that on the PATH.
need_python() {
    need_packages python3-venv
    local environment=$PWD/target/python
    [[ -x $environment/bin/pip ]] || python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet --disable-pip-version-check "$@"
    PATH=$environment/bin:$PATH
}

platforms=$PWD/target/platforms

# Usage: need_conda NAME PACKAGES...
# Installs the packages from conda-forge into target/platforms/NAME, unless they are already there.
need_conda() {
    local prefix=$platforms/$1
    shift
    [[ -e $prefix/complete && $(<"$prefix/complete") == "$*" ]] && return
    command -v micromamba >/dev/null || { echo "This needs micromamba, to install from conda-forge." >&2; exit 1; }
    rm -rf "$prefix"
    echo "Installing from conda-forge: $*" >&2
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
    echo "$*" >"$prefix/complete"
}

# Usage: need_cargo NAME@VERSION [OPTIONS...]
# Installs a Cargo subcommand into target/tools, and puts that on the PATH. It is not optimised, since
# that would take longer than the tool ever runs.
need_cargo() {
    cargo install --quiet --locked --debug --config profile.dev.debug=false \
        --root target/tools --target-dir target/tools/build "$@"
    PATH=$PWD/target/tools/bin:$PATH
}

# Without this variable, Mesa prints an error that looks as if it came from Soupglass.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
