//! Links the Linux binary at a fixed address. Relocating the recognisers' tables would otherwise be a large part of
//! each start, and the binary starts on most of an agent's shell calls.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // A static build chooses this through its relocation model instead.
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
