#!/usr/bin/env bash
# Run a Windows command under Wine, with Windows Python, the pinned packages and this checkout.
#
#   tools/wine.sh python main.py run miller-comparison
#   xvfb-run -a tools/wine.sh pythonw main.py
#
# Needs Wine (Debian: wine wine64), binutils and micromamba. The first use installs about 2 GB in
# BANDIT_WINE, by default build/wine. BANDIT_WINE_PACKAGES names any further packages to install.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
folder=$(realpath -m "${BANDIT_WINE:-$checkout/build/wine}")
version=3.12
icu=78

export WINEPREFIX=$folder/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase,mscms=n,b"

on_windows() {
    echo "Z:${1//\//\\}"
}

# once STEP [INPUT...]: run the function STEP, unless it has run with these inputs.
once() {
    local step=$1 stamp=$folder/done/$1
    shift
    if [[ ! -f $stamp || $(<"$stamp") != "$*" ]]; then
        echo "Setting up in $folder: $step" >&2
        "$step" >&2 9>&-
        echo "$*" >"$stamp"
    fi
}

conda_package() {
    rm -rf "${folder:?}/$1"
    micromamba create --quiet --yes --platform win-64 -c conda-forge -p "$folder/$1" "${@:2}"
}

interpreter() {
    conda_package python "python=$version"
    # Windows cannot tell lib from Lib, and Wine 8 crashes on the queries of _wmi.
    rm -rf "$folder/python/lib" "$folder/python/DLLs/_wmi.pyd"
}

packages() {
    python3 -m venv "$folder/uv"
    "$folder/uv/bin/pip" install --quiet --disable-pip-version-check uv
    local target=$folder/python/Lib/site-packages
    # shellcheck disable=SC2086
    "$folder/uv/bin/uv" pip install --quiet --python "$folder/uv/bin/python" --target "$target" \
        --python-platform x86_64-pc-windows-msvc --python-version $version \
        -c "$checkout/constraints.txt" -e "$checkout[dev]" ${BANDIT_WINE_PACKAGES:-}
    rm -f "$target"/*bandit_arcade.pth # It holds Linux paths. PYTHONPATH takes its place.
}

# stub NAME EXPORT=TARGET...: a DLL whose exports lead to another's, or to `fail`, which returns 0.
stub() {
    printf '%s\n' "LIBRARY $1.dll" EXPORTS "${@:2}" >"$folder/$1.def"
    ld -mi386pep --shared -e 0 "$folder/$1.def" "$folder/fail.obj" \
        -o "$WINEPREFIX/drive_c/windows/system32/$1.dll"
}

# Wine's C: drive, with the three libraries of Windows that Qt and Rust need and Wine 8 lacks.
prefix() {
    env -u DISPLAY wineboot --init >/dev/null 2>&1
    wine winecfg -v win10 >/dev/null 2>&1
    wineserver --wait
    printf '.globl fail\nfail: xor %%eax,%%eax\nret\n' | as -o "$folder/fail.o"
    objcopy -O pe-x86-64 "$folder/fail.o" "$folder/fail.obj"
    stub bcryptprimitives ProcessPrng=advapi32.SystemFunction036
    stub mscms {GetColorProfileFromHandle,CloseColorProfile,WcsCreateIccProfile,OpenColorProfileW}=fail

    conda_package icu --no-deps "icu=$icu"
    cp "$folder"/icu/Library/bin/icu{uc,dt}$icu.dll "$WINEPREFIX/drive_c/windows/system32"
    local name exports=()
    for name in UCNV_{FROM,TO}_U_CALLBACK_SUBSTITUTE ucnv_{open,close,reset,countAvailable} \
        ucnv_get{MaxCharSize,Name,StandardName,AvailableName} ucnv_{get,set}{To,From}UCallBack \
        ucnv_cb{To,From}UWriteUChars ucnv_{to,from}{Unicode,UCountPending}; do
        exports+=("$name=icuuc$icu.${name}_$icu")
    done
    stub icuuc "${exports[@]}"
}

mkdir -p "$folder/done"
{
    flock 9
    once interpreter $version
    once packages $version "${BANDIT_WINE_PACKAGES:-}" \
        "$(cat "$checkout/pyproject.toml" "$checkout/constraints.txt" | cksum)"
    once prefix $icu
} 9>"$folder/lock"
[[ $# -gt 0 ]] || exit 0

WINEPATH="$(on_windows "$folder/python");$(on_windows "$folder/python/Library/bin")"
PYTHONPATH="$(on_windows "$checkout");$(on_windows "$checkout/core");$(on_windows "$checkout/resources")"
NUMBA_CACHE_DIR=$(on_windows "$folder/kernels")
MPLCONFIGDIR=$(on_windows "$folder/matplotlib")
export WINEPATH PYTHONPATH NUMBA_CACHE_DIR MPLCONFIGDIR

# Wine's own services would hold the pipes below open, so they are started first.
wine cmd /c exit </dev/null >/dev/null 2>&1
# Under Wine, Python's standard streams work only as pipes.
[[ -p /dev/stdin ]] || exec < <(true)
{ wine "$@" 2>&1 >&3 3>&- | cat >&2; } 3>&1 | cat
