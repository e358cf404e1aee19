// What the build hands to the page's compiler.

/** Where the command's toolchain appears. Findings skip frames whose file has this in its path. */
export const TOOLCHAIN_MOUNT = "/guest-sdk";
