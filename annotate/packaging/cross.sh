# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
# For ./bootstrap --host=aarch64-linux-gnu: the arm64 libraries and Valgrind to build with and to run
# under QEMU. They are unpacked into $sysroot, for root too, so the system gains no architecture.
# The caller provides packages.sh, say, die and $packages.
# shellcheck disable=SC2154

SYSROOT_PACKAGES="valgrind libc6-dev libstdc++6 libdw-dev libelf-dev zlib1g-dev libiberty-dev
    libmicrohttpd-dev libncurses-dev libdebuginfod-dev"
# By this name reports know its libraries for the system's.
sysroot=$packages/sysroot

# use_arm64_lists DIRECTORY: makes DIRECTORY/apt.conf. With its empty status file, apt takes every
# dependency to be missing.
use_arm64_lists() {
    mkdir -p "$1/lists/partial" "$1/cache/archives/partial"
    : >"$1/status"
    cat >"$1/apt.conf" <<END
APT::Architecture "arm64";
#clear APT::Architectures;
APT::Architectures { "arm64"; };
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
Dir::State::Lists "$1/lists";
Dir::State::status "$1/status";
Dir::Cache "$1/cache";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
    apt-get -c "$1/apt.conf" -qq update || say "some package lists could not be updated"
}

require_sysroot() {
    [ "$(cat "$sysroot/packages" 2>/dev/null)" != "$SYSROOT_PACKAGES" ] || return 0
    say "unpacking Valgrind and libraries for arm64 into $sysroot"
    rm -rf "$sysroot"
    use_arm64_lists "$sysroot/apt"
    # shellcheck disable=SC2086 # several packages
    apt-get -c "$sysroot/apt/apt.conf" -qq -y --download-only --no-install-recommends \
        install $SYSROOT_PACKAGES ||
        die "cannot download arm64 packages. Ubuntu keeps them apart: add its ports archive to apt."
    mkdir -p "$sysroot/usr/lib"
    ln -s usr/lib "$sysroot/lib"
    for archive in "$sysroot"/apt/cache/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$archive" | tar -C "$sysroot" -x --keep-directory-symlink
    done
    # QEMU looks here first for every file, and programs should see the machine's own settings.
    rm -rf "${sysroot:?}/apt" "${sysroot:?}/etc" "${sysroot:?}/var"
    find "$sysroot" -type l -lname '/*' | while read -r link; do
        ln -sfn "$sysroot$(readlink "$link")" "$link"
    done
    echo "$SYSROOT_PACKAGES" >"$sysroot/packages"
}

use_sysroot() {
    require_sysroot
    # The private headers and libraries are this machine's.
    unset C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH
    script=$packages/usr/aarch64-linux-gnu/lib/libc.so
    [ ! -f "$script" ] || sed -i "s, /usr/aarch64, $packages/usr/aarch64,g" "$script"
}
