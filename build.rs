//! Sets `cfg(sat_solver)` where CaDiCaL is built in: with the feature `sat`, on any target but MSVC.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The page is part of the command, so a file that is added to it needs a new build.
    if env::var_os("CARGO_FEATURE_CLI").is_some() {
        println!("cargo::rerun-if-changed=web/page");
    }
    println!("cargo::rustc-check-cfg=cfg(sat_solver)");
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc");
    if env::var_os("CARGO_FEATURE_SAT").is_some() && !is_msvc {
        println!("cargo::rustc-cfg=sat_solver");
    }
}
