# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
# For ./bootstrap: which Debian or Ubuntu packages are needed, and getting them with or without root.
# The caller provides say, die and $packages, the private directory.
# shellcheck disable=SC2154

multiarch=$(uname -m)-linux-gnu

# Each need is PACKAGE:SIGN. The sign of its presence is a header, a path or a command. Presence is
# probed, not asked of dpkg, since programs also come from rustup, conda and the like.
needs() {
    case $1 in
    build) echo gcc:gcc binutils:objdump make:make libc6-dev:stdio.h valgrind:valgrind \
        libdw-dev:elfutils/libdwfl.h libelf-dev:gelf.h zlib1g-dev:zlib.h \
        libdebuginfod-dev:elfutils/debuginfod.h \
        libiberty-dev:libiberty/demangle.h libmicrohttpd-dev:microhttpd.h \
        libncurses-dev:curses.h ;;
    autotools) echo autoconf:autoreconf automake:automake m4:m4 ;;
    cross) echo make:make qemu-user:qemu-aarch64 gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc \
        g++-aarch64-linux-gnu:aarch64-linux-gnu-g++ clang:clang ;;
    tests) echo python3:python3 ;;
    heavy) echo g++:g++ clang:clang 'libclang-rt-dev:/usr/lib/llvm-*/lib/clang/*/lib/linux' \
        rustc:rustc cargo:cargo golang-go:go musl-tools:musl-gcc cmake:cmake git:git gdb:gdb \
        lua5.4:lua5.4 sqlite3:sqlite3 bzip2:bzip2 kcachegrind:kcachegrind xvfb:Xvfb xauth:xauth \
        xdotool:xdotool dbus-x11:dbus-launch graphviz:dot chromium:chromium nodejs:node npm:npm \
        llvm:llvm-dwp gfortran:gfortran gnat:gnatmake fp-compiler:fpc xz-utils:xz \
        firefox-esr:firefox-esr \
        libdevel-nytprof-perl:nytprofhtml lld:ld.lld libzydis-dev:Zydis/Zydis.h \
        libjemalloc-dev:jemalloc/jemalloc.h libmimalloc-dev:mimalloc.h \
        'librust-criterion-dev:/usr/share/cargo/registry/criterion-0*' tmux:tmux vim:vim procps:ps 'libomp-dev:/usr/lib/llvm-*/lib/libomp.so' ;;
    linters) echo git:git clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck \
        black:black flake8:flake8 mypy:mypy rustfmt:rustfmt golang-go:gofmt nodejs:node npm:npm ;;
    esac
}

exists() { [ -e "$1" ]; }

# The launcher alone is not enough: the tool is linked with the libraries beside it.
has_valgrind() {
    launcher=$(readlink -f "$(command -v valgrind)")
    for valgrind_prefix in "${launcher%/*/*}" /usr; do
        [ -x "$valgrind_prefix/bin/valgrind" ] &&
            [ -f "$valgrind_prefix/include/valgrind/pub_tool_tooliface.h" ] && return
    done
    return 1
}

is_present() {
    # shellcheck disable=SC2086 # a path may be a pattern, and CC and CPPFLAGS several words
    case $1 in
    valgrind) [ -n "${own_valgrind-}" ] || has_valgrind ;;
    /*) exists $1 ;;
    *.h) echo "#include <$1>" | ${CC:-gcc} ${CPPFLAGS-} -E - >/dev/null 2>&1 ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# missing_packages GROUP...
missing_packages() {
    for group; do needs "$group"; done | tr ' ' '\n' | while IFS=: read -r package sign; do
        is_present "$sign" || printf '%s ' "$package"
    done
}

system_apt() {
    DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=300 \
        --no-install-recommends "$@"
}

install_as_root() {
    [ -n "${lists_updated-}" ] || system_apt update || say "some package lists could not be updated"
    lists_updated=yes
    system_apt install "$@" >/dev/null
}

# The private directory mirrors /usr, in $packages/usr.
use_private_packages() {
    usr=$packages/usr
    export PATH="$usr/bin:$PATH"
    export LD_LIBRARY_PATH="$usr/lib/$multiarch${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    export LIBRARY_PATH="$usr/lib/$multiarch${LIBRARY_PATH:+:$LIBRARY_PATH}"
    headers=$usr/include:$usr/include/$multiarch
    export C_INCLUDE_PATH="$headers${C_INCLUDE_PATH:+:$C_INCLUDE_PATH}"
    export CPLUS_INCLUDE_PATH="$headers${CPLUS_INCLUDE_PATH:+:$CPLUS_INCLUDE_PATH}"
    export FLAMEGRIND_PACKAGES="$packages"
    for modules in "$usr"/share/perl/*.*.* "$usr/lib/$multiarch"/perl/*.*.*; do
        [ ! -d "$modules" ] || export PERL5LIB="$modules${PERL5LIB:+:$PERL5LIB}"
    done
}

# download APT-CONFIGURATION PACKAGE...: fetches them, and what they need that the system lacks.
# The C library must stay the system's own, which matches its loader.
download() (
    configuration=$1
    shift
    cd "$packages/new" && rm -f ./*.deb || exit
    plan=$(LC_ALL=C apt-get -c "$configuration" -s --no-install-recommends install "$@") || exit
    { printf '%s\n' "$@" && echo "$plan" | awk '$1 == "Inst" { print $2 }'; } | sort -u |
        grep -vxE 'libc6|libc6-dbg|libc6-i386|libc-bin|libc-l10n|locales' |
        xargs apt-get -c "$configuration" -qq download
)

update_private_lists() {
    mkdir -p "$packages/apt/lists/partial" "$packages/apt/cache/archives/partial"
    cat >"$packages/apt/apt.conf" <<END
Dir::State::Lists "$packages/apt/lists";
Dir::Cache "$packages/apt/cache";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
    apt-get -c "$packages/apt/apt.conf" -qq update || say "some package lists could not be updated"
}

# Autotools and the C library's linker scripts name their files by absolute path.
relocate_paths() {
    for path in /usr/bin/m4 /usr/bin/autom4te /usr/bin/autoconf /usr/bin/autoheader \
        /usr/share/autoconf /usr/share/automake /usr/share/aclocal \
        "/usr/lib/$multiarch/libc_nonshared.a" "/usr/lib/$multiarch/libm-" \
        "/usr/lib/$multiarch/libmvec.a"; do
        exists "$1$path"* || exists "$packages$path"* || continue
        grep -rlIZsF "$path" "$1/usr/bin" "$1"/usr/share/auto* "$1"/usr/lib/*/lib[cm].* |
            xargs -0r sed -i --follow-symlinks -E "s,(^|[^[:alnum:]])$path,\1$packages$path,g"
    done
}

# A link leads to the private copy of its target if there is one, else to the system's.
relocate_links() {
    find "$packages/usr" -type l \( -lname '/*' -o -xtype l \) | while read -r link; do
        target=$(readlink "$link")
        case $target in
        /*) target=${target#"$packages"} ;;
        *) target=$(realpath -ms "$(dirname "${link#"$packages"}")/$target") ;;
        esac
        for candidate in "$packages$target" "$packages/usr$target" "$target"; do
            [ -e "$candidate" ] && ln -sfn "$candidate" "$link" && break
        done || true
    done
}

# What update-alternatives would do.
add_plain_names() {
    for program in "$packages"/usr/bin/automake-* "$packages"/usr/bin/aclocal-*; do
        [ ! -f "$program" ] || ln -sf "${program##*/}" "${program%-*}"
    done
    [ ! -e "$packages/usr/bin/gcc" ] || ln -sf gcc "$packages/usr/bin/cc"
}

unpack() {
    tree=$packages/new/tree
    mkdir -p "$tree/usr/lib" "$packages/contents"
    for archive in "$packages"/new/*.deb; do
        name=${archive##*/}
        dpkg -X "$archive" "$tree" >"$packages/contents/${name%_*}"
    done
    [ ! -d "$tree/lib" ] || cp -a "$tree/lib/." "$tree/usr/lib/"
    relocate_paths "$tree"
    cp -a --remove-destination "$tree/usr" "$packages/"
    relocate_links
    add_plain_names
}

# The C library's inner functions, such as the strcmp for this CPU, are named only in its debug files.
# A system's Valgrind brings those along. They must be of the installed version, which the archive
# may no longer have.
fetch_libc_symbols() (
    cd "$packages/new" && rm -f ./*.deb &&
        apt-get -c "$1" -qq download "libc6-dbg=$(dpkg-query -W "libc6:$(dpkg --print-architecture)" | cut -f 2)" &&
        dpkg -x ./*.deb symbols || exit
    for library in "/lib/$multiarch"/lib[cm].so.6 "/lib/$multiarch"/ld-linux-*.so.?; do
        file=$(LC_ALL=C readelf -n "$library" |
            sed -En 's,.*Build ID: (..)(.*),.build-id/\1/\2.debug,p')
        install -D -m 644 "symbols/usr/lib/debug/$file" "$packages/debug/$file" || exit
    done
)

install_privately() {
    rm -rf "$packages/new"
    mkdir -p "$packages/new"
    lists=$packages/new/system.conf
    : >"$lists"
    if ! download "$lists" "$@" >/dev/null 2>&1; then
        say "the system's package lists are empty or stale: fetching private ones"
        update_private_lists
        lists=$packages/apt/apt.conf
        download "$lists" "$@" ||
            die "cannot download: $*. Check the network, and apt's sources and proxy."
    fi
    unpack
    use_private_packages
    case " $* " in *" valgrind "*)
        fetch_libc_symbols "$lists" 2>/dev/null ||
            say "no libc6-dbg matches the C library: some of its functions will show as addresses"
        ;;
    esac
    rm -rf "$packages/new"
}

# require GROUP...
require() {
    wanted=$(missing_packages "$@")
    [ -n "$wanted" ] || return 0
    command -v apt-get >/dev/null ||
        die "this system has no apt-get. Install what Debian calls: $wanted"
    # shellcheck disable=SC2086 # several packages
    if [ "$(id -u)" = 0 ]; then
        say "installing $wanted"
        install_as_root $wanted || die "apt-get cannot install: $wanted"
    else
        say "unpacking into $packages: $wanted"
        install_privately $wanted
    fi
    wanted=$(missing_packages "$@")
    [ -z "$wanted" ] || die "still missing after installation: $wanted"
}

# Large programs that only some tests need. Root gets those that the distribution has.
offer_heavy_packages() {
    wanted=$(missing_packages heavy)
    if [ -n "$wanted" ] && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
        say "installing $wanted"
        # shellcheck disable=SC2086 # several packages
        install_as_root $wanted || for package in $wanted; do install_as_root "$package" || :; done
        wanted=$(missing_packages heavy)
    fi
    [ -z "$wanted" ] || say "tests will be skipped that need: $wanted"
}
