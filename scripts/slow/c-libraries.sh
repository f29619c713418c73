# shellcheck shell=bash disable=SC2034,SC2154
# What the checks of the C and the C# interface share. Source common.sh first.

# Goes through scripts/test, so that nothing is compiled again after that has run.
test_c_crate() {
    CARGO_TARGET_DIR=$root/target "$root/scripts/test" --quiet --test header --test values "$@"
}

# Sets `libraries` to a folder with both libraries. NOISELOOM_PREBUILT may name one.
find_c_libraries() {
    libraries=${NOISELOOM_PREBUILT:-$root/target/debug/deps}
    [ -n "${NOISELOOM_PREBUILT:-}" ] || test_c_crate --no-run
}

# Installs lavapipe and the validation layer, and hides every other driver.
use_lavapipe() {
    install_packages libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers
    VK_ICD_FILENAMES=$(echo /usr/share/vulkan/icd.d/lvp_icd*.json)
    export VK_ICD_FILENAMES VK_DRIVER_FILES=$VK_ICD_FILENAMES
}

# code_block PAGE LANGUAGE: prints the first block of that language in a page of the manual.
code_block() {
    awk -v fence="\`\`\`$2" '$0 == fence { code = 1; next } code && /^```/ { exit } code' "$root/docs/$1"
}
